"""A small file of names with one real doubt: J. Marsh may be Jonas or Julia."""

import io

import erviz

MINUTES = """record_id,group_id,name,room,entity
01,m1,Jonas Marsh,007,jonas
02,m1,Bram Veldkamp,007,bram
03,m2,Julia Marsh,012,julia
04,m2,Ines Quillfeather,012,ines
05,m3,J. Marsh,007,jonas
06,m3,Bram Veldkamp,007,bram
07,m3,Ines Quillfeather,007,ines
08,m4,"Veldkamp, Bram",012,bram
09,m4,Søren Åkerlind,012,soren
10,m4,,012,
"""
INITIAL, JONAS, JULIA = "J. Marsh", "Jonas Marsh", "Julia Marsh"
BRAM, INES = "Bram Veldkamp", "Ines Quillfeather"

# The same doubt, in names and headers that HTML, Markdown and Plotly would each like to read.
TAG = "<b>Ann</b>"
MARKUP = f"""group_id,name,<i>note</i>
<u>1</u>,Jonas Marsh,<s>struck</s>
<u>1</u>,{TAG},
2,Julia Marsh,
2,<img src=x onerror=alert(1)>,
3,J. Marsh,
3,{TAG},
3,<img src=x onerror=alert(1)>,
3,**Bo** :red[Wu] $x$,
3,</script>[Cy](mailto:cy),
"""

# Two rows of one name that never appear with the same people.
NAMESAKES = """record_id,group_id,name
r1,g1,Wei Li
r2,g1,Bram Veldkamp
r3,g2,Wei Li
r4,g2,Ines Quillfeather
r5,g3,Wei Li
r6,g3,Jonas Marsh
"""


def scenario_of(text=MINUTES, **changes):
    return erviz.read_scenario(io.StringIO(text)).replace(**changes)
