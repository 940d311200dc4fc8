"""How Neo4j Browser draws our graph. Without a style, it captions nodes with numbers."""

_NODE = {"diameter": "80px", "border-width": "2px", "font-size": "16px", "text-color-internal": "#1B1B1B"}

STYLE = {
    "node.Feature": {**_NODE, "color": "#A9DCEB", "border-color": "#4A9DB5", "caption": "{word}"},
    "node.Document": {**_NODE, "color": "#FFC97A", "border-color": "#D18F2B", "caption": "{name}"},
    "node.GsslClass": {
        **_NODE,
        "diameter": "110px",
        "color": "#F2A7C3",
        "border-color": "#B8497A",
        "caption": "{name}",
    },
    "node.Group": {**_NODE, "color": "#B5DFB0", "border-color": "#5FA457", "caption": "{value}"},
    "node.Corpus": {**_NODE, "color": "#D9CCEB", "border-color": "#8F74B8", "caption": "{name}"},
    "relationship.followed_by": {"color": "#4A9DB5", "shaft-width": "2px", "caption": "{probability}"},
    "relationship.similar_to": {"color": "#D18F2B", "shaft-width": "2px", "caption": "{weight}"},
    "relationship.has_parent": {"color": "#B8497A", "shaft-width": "3px", "caption": "<type>"},
    "relationship.typical": {"color": "#B8497A", "shaft-width": "2px", "caption": "{rank}"},
    "relationship.is_in": {"color": "#D9C4A0", "shaft-width": "1px", "caption": "{weight}"},
}


def grass() -> str:
    """Return the style as the text of a .grass file, which Browser takes when it is dropped on the page."""
    lines = []
    for selector, properties in STYLE.items():
        lines.append(f"{selector} {{")
        lines += [f"  {name}: {repr(value) if name == 'caption' else value};" for name, value in properties.items()]
        lines.append("}")
    return "\n".join(lines) + "\n"
