FROM python:3.11-slim-bookworm

RUN apt-get update \
    && apt-get install -y --no-install-recommends libreoffice-writer-nogui tesseract-ocr tesseract-ocr-rus \
    && rm -rf /var/lib/apt/lists/* \
    && pip install --no-cache-dir uv \
    && useradd --create-home pravograph

WORKDIR /opt/pravograph
COPY . .
RUN uv sync --no-dev --no-editable --no-cache

USER pravograph
# The home holds the data and the downloaded models.
VOLUME /home/pravograph
WORKDIR /home/pravograph
ENV PATH=/opt/pravograph/.venv/bin:$PATH
EXPOSE 8765
ENTRYPOINT ["pravograph"]
CMD ["serve", "--host", "0.0.0.0", "--log-requests"]
