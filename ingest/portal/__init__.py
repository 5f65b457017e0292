"""The official portal, pravo.gov.ru: finding an act, and its text in force."""
