"""The kinds of column, one module each. A new kind is a module and a place in this list."""

from erviz.association.evidence.kinds.address import Address
from erviz.association.evidence.kinds.category import Category
from erviz.association.evidence.kinds.coordinates import Latitude, Longitude
from erviz.association.evidence.kinds.date import Date
from erviz.association.evidence.kinds.email import Email
from erviz.association.evidence.kinds.identifier import Identifier
from erviz.association.evidence.kinds.items import Items
from erviz.association.evidence.kinds.kind import Kind
from erviz.association.evidence.kinds.number import Number
from erviz.association.evidence.kinds.organisation import Organisation
from erviz.association.evidence.kinds.person import Family, Given, Middle, Name
from erviz.association.evidence.kinds.phone import Phone
from erviz.association.evidence.kinds.postcode import Postcode
from erviz.association.evidence.kinds.text import Text

# Where two kinds claim a column, the earlier has it: "phone number" is a phone.
KINDS: dict[str, Kind] = {
    kind.name: kind()
    for kind in (
        Email,
        Date,
        Phone,
        Postcode,
        Latitude,
        Longitude,
        Address,
        Middle,
        Given,
        Family,
        Items,
        Organisation,
        Identifier,
        Number,
        Category,
        Name,
        Text,
    )
}
