// Chromium's tree of `html` in the format of the html5lib tests, and its serialisation.
({ html, namespace, context }) => {
  const prefixes = {
    "http://www.w3.org/2000/svg": "svg ",
    "http://www.w3.org/1998/Math/MathML": "math ",
    "http://www.w3.org/1999/xlink": "xlink ",
    "http://www.w3.org/XML/1998/namespace": "xml ",
    "http://www.w3.org/2000/xmlns/": "xmlns ",
  };
  const name = (node) => (prefixes[node.namespaceURI] ?? "") + node.localName;
  // A form's controls hide its own properties by their names.
  const get = (type, property, node) => Reflect.get(type.prototype, property, node);
  const lines = [];
  const dump = (parent, margin) => {
    for (const node of get(Node, "childNodes", parent)) {
      if (node instanceof Text) lines.push(`${margin}"${node.data}"\n`);
      else if (node instanceof Comment) lines.push(`${margin}<!-- ${node.data} -->\n`);
      else if (node instanceof ProcessingInstruction)
        lines.push(`${margin}<?${node.target}${node.data && " "}${node.data}?>\n`);
      else if (node instanceof DocumentType) {
        const ids = node.publicId || node.systemId ? ` "${node.publicId}" "${node.systemId}"` : "";
        lines.push(`${margin}<!DOCTYPE ${node.name}${ids}>\n`);
      } else {
        lines.push(`${margin}<${name(node)}>\n`);
        const attributes = [...get(Element, "attributes", node)].map((it) => [name(it), it.value]);
        attributes.sort(([a], [b]) => (a < b ? -1 : 1));
        for (const [key, value] of attributes) lines.push(`${margin}  ${key}="${value}"\n`);
        if (node instanceof HTMLTemplateElement) {
          lines.push(`${margin}  content\n`);
          dump(node.content, `${margin}    `);
        }
        dump(node, `${margin}  `);
      }
    }
  };

  const page = new DOMParser().parseFromString(context ? "<!DOCTYPE html>" : html, "text/html");
  if (!context) {
    dump(page, "| ");
    return [lines.join(""), get(Document, "documentElement", page).outerHTML];
  }
  const uri = Object.keys(prefixes).find((uri) => prefixes[uri] === `${namespace} `);
  const element = uri ? page.createElementNS(uri, context) : page.createElement(context);
  element.innerHTML = html;
  dump(element.content ?? element, "| ");
  return [lines.join(""), null];
}
