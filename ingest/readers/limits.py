"""How large a file may be. The Civil Code in four parts is 723 pages and 3 MB."""

MAX_BYTES = 100 * 2**20
MAX_PAGES = 3000
# Recognition takes seconds a page.
MAX_OCR_PAGES = 500
# The XML of one part of a DOCX, unpacked. That of the Code of Administrative Offences is 20 MB.
MAX_UNPACKED_BYTES = 100 * 2**20
MAX_CHARACTERS = 20_000_000
