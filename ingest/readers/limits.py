"""How large a file may be. The Civil Code in four parts is 723 pages and 3 MB."""

MAX_BYTES = 100 * 2**20
MAX_PAGES = 3000
# Recognition takes seconds a page.
MAX_OCR_PAGES = 500
# One part of a DOCX or ODT, unpacked. The Code of Administrative Offences has 20 MB of XML.
MAX_UNPACKED_BYTES = 100 * 2**20
MAX_CHARACTERS = 20_000_000
