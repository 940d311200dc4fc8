// Themes and their sub-themes
// Each sub-theme with its theme, and how many documents have it as a given or a predicted label.
WITH COLLECT { MATCH (c:Corpus {gssl: true}) RETURN c.name ORDER BY coalesce(c.opened, 0) DESC, c.name }[0] AS corpus // the one opened last, or a name in quotes
MATCH picture = (c:GsslClass {corpus: corpus})-[:has_parent]->(theme:GsslClass)
RETURN theme.name AS theme, c.name AS subtheme, c.documents AS documents, picture
ORDER BY theme, documents DESC, subtheme
LIMIT 100
