"""Words for colours and sizes. Another one in the same place makes another product."""

# The first word of each entry stands for the others.
_COLOURS = (
    "black blk schwarz noir negro nero; white wht weiss blanc blanco bianco; red rot rouge rojo; "
    "blue blu blau bleu azul; green grn grun gruen vert verde; grey gray gry grau gris; "
    "yellow ylw gelb jaune; navy nvy marine; silver slv silber; gold; pink rosa; purple lila; "
    "orange; brown brn braun; beige; violet; teal; magenta; cyan; ivory; titanium; graphite"
)
_SIZES = "xs; small sml klein; medium med mittel; large lg lrg gross; xl xlarge; xxl 2xl; xxxl 3xl"


def _forms(entries: str) -> dict[str, str]:
    return {word: entry.split()[0] for entry in entries.split(";") for word in entry.split()}


VARIANTS = (_forms(_COLOURS), _forms(_SIZES))
