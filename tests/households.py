"""A small table of records, and the same people in another office's format."""

import io

import erviz

CUSTOMERS = """record_id,name,born,street,phone,updated
c01,Odile Varnholt,1971-03-14,12 Elm Road,555-201-3344,2020-01-05
c02,Odile Varnholt,14 Mar 1971,12 Elm Road,(555) 201 3344,2021-06-01
c03,Odile Varnhlot,1971-03-14,90 Quay Street,555-201-3344,2024-02-11
c04,Tobias Renk,1988-11-02,7 Mill Lane,555-774-0192,2019-09-09
c05,Tobias Renk,1988-11-02,7 Mill Lane,n/a,2022-03-30
c06,Tobias Renk,1952-07-21,301 Harbour View,555-630-8871,2021-12-12
c07,Marit Ostrander,1990-05-17,44 Birch Close,555-918-2265,2020-08-08
c08,M. Ostrander,,44 Birch Close,,2023-04-04
c09,Mogens Ostrander,1961-01-29,44 Birch Close,555-233-6407,2020-08-08
c10,Imre Calloway,1964-09-30,5 Kiln Way,555-342-7710,2018-10-10
c11,Sunniva Pell,2001-12-08,18 Orchard Row,555-467-5528,2023-07-19
c12,<u>Zed</u> Quist,1979-02-23,63 Fen Drove,555-105-9936,2022-05-25
"""
DONORS = """record_id,Tel,Surname,First name,DOB,Gift
d1,5552013344,VARNHOLT,Odile,14 March 1971,20
d2,5557740192,RENK,Tobias,2 November 1988,15
d3,,OSTRANDER,M.,,40
d4,5558820047,YARROW,Quentin,6 June 1945,5
"""


def scenario_of(text=CUSTOMERS, **changes):
    return erviz.read_scenario(io.StringIO(text), notify=str).replace(**changes)


def without(text, *ids):
    return "".join(line for line in text.splitlines(True) if not line.startswith(ids))


MEMBERS = without(CUSTOMERS, "c02", "c03", "c05", "c08")
JANUARY = without(CUSTOMERS, "c06", "c08")  # with no doubtful row, only new rows move ids
FEBRUARY = without(JANUARY, "c10") + (
    "c13,Willa Abbey,1983-04-12,2 Weir Path,555-556-6103,2025-01-03\n"
    "c14,Sunniva Pell,2001-12-08,18 Orchard Row,555-467-5528,2025-01-09\n"
)
