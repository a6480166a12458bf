"""The kinds of column, one module each. A new kind is a module and a place in this list."""

from erviz.columns.kinds.address import Address
from erviz.columns.kinds.category import Category
from erviz.columns.kinds.codes import Codes
from erviz.columns.kinds.coordinates import Latitude, Longitude
from erviz.columns.kinds.date import Date
from erviz.columns.kinds.email import Email
from erviz.columns.kinds.identifier import Identifier
from erviz.columns.kinds.items import Items
from erviz.columns.kinds.kind import Kind
from erviz.columns.kinds.number import Number
from erviz.columns.kinds.organisation import Organisation
from erviz.columns.kinds.pages import Pages
from erviz.columns.kinds.person import Family, Given, Middle, Name
from erviz.columns.kinds.phone import Phone
from erviz.columns.kinds.postcode import Postcode
from erviz.columns.kinds.quantity import Quantity
from erviz.columns.kinds.standard import Barcode, Doi, Iban, Registration
from erviz.columns.kinds.text import Text
from erviz.columns.kinds.website import Website

# Where two kinds claim a column, the earlier has it: "phone number" is a phone.
KINDS: dict[str, Kind] = {
    kind.name: kind()
    for kind in (
        Email,
        Doi,
        Website,
        Date,
        Phone,
        Postcode,
        Latitude,
        Longitude,
        Iban,
        Barcode,
        Registration,
        Address,
        Pages,
        Middle,
        Given,
        Family,
        Items,
        Organisation,
        Identifier,
        Quantity,
        Number,
        Category,
        Name,
        Text,
        Codes,
    )
}
