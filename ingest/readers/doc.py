"""Word 97–2003. LibreOffice turns it into DOCX: lighter converters lose superscripts or strikes."""

import os
import shutil
import subprocess
import tempfile
from pathlib import Path

from ingest.blocks import Source
from ingest.readers.docx import read_docx
from ingest.readers.format import Format
from kg.errors import BadInputError
from kg.progress import Progress

# Its installers for macOS and Windows leave it off the path.
_FOLDERS = ("/Applications/LibreOffice.app/Contents/MacOS", r"C:\Program Files\LibreOffice\program")
# LibreOffice fetches every picture that a document links to, whatever its security settings say.
# These are its handlers of HTTP, WebDAV, FTP, CMIS and, through GIO, of every other scheme.
_NETWORK = ("3", "4", "4a", "6", "12", "12a", "12b", "43", "999")
_NO_NETWORK = "".join(f'<node oor:name="Provider{number}" oor:op="remove"/>' for number in _NETWORK)
_SETTINGS = f"""<?xml version="1.0"?>
<oor:items xmlns:oor="http://openoffice.org/2001/registry">
<item oor:path="/org.openoffice.Office.Common/Security/Scripting">
<prop oor:name="DisableMacrosExecution"><value>true</value></prop></item>
<item oor:path="/org.openoffice.ucb.Configuration/ContentProviders/Local/SecondaryKeys/Office/\
ProviderData">{_NO_NETWORK}</item></oor:items>"""


def libreoffice() -> str:
    path = os.pathsep.join([*os.get_exec_path(), *_FOLDERS])
    if (program := shutil.which("soffice", path=path)) is None:
        raise BadInputError(
            "старый формат Word (DOC) читается через LibreOffice: установите его (apt install "
            "libreoffice-writer-nogui, brew install libreoffice) или сохраните файл как DOCX"
        )
    return program


def _read(data: bytes, progress: Progress) -> Source:
    if _has_stream(data, "EncryptedPackage"):
        raise BadInputError("документ зашифрован (защищён паролем): сохраните копию без пароля")
    damaged = BadInputError(
        "DOC повреждён, оборван или защищён паролем: откройте его в Word и сохраните как DOCX"
    )
    # Such a file is made of whole sectors.
    if len(data) % 512 or not _has_stream(data, "WordDocument"):
        raise damaged
    program = libreoffice()
    progress("Чтение DOC")
    with tempfile.TemporaryDirectory(prefix="pravograph-") as name:
        folder = Path(name)
        # A profile of its own, or the user's open LibreOffice would take the job.
        (folder / "user").mkdir()
        (folder / "user" / "registrymodifications.xcu").write_text(_SETTINGS, "utf-8")
        (folder / "act.doc").write_bytes(data)
        options = ["--headless", "--norestore", "--infilter=MS Word 97", "--convert-to", "docx"]
        command = [program, f"-env:UserInstallation={folder.as_uri()}", *options, "act.doc"]
        subprocess.run(command, cwd=folder, stdin=subprocess.DEVNULL, capture_output=True)
        if not (folder / "act.docx").exists():
            raise damaged
        return read_docx((folder / "act.docx").read_bytes(), progress)


def _has_stream(data: bytes, name: str) -> bool:
    return name.encode("utf-16-le") in data


FORMAT = Format((".doc",), _read, lambda data: data.startswith(b"\xd0\xcf\x11\xe0"))
