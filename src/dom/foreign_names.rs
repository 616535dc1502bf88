//! The names of SVG and MathML that are [adjusted](https://html.spec.whatwg.org/multipage/parsing.html#adjust-svg-attributes)
//! from a token's lower case. Each table is sorted by length.

use crate::Namespace;

#[rustfmt::skip]
const SVG_ELEMENTS: &[&str] = &[
    "feTile", "feBlend", "feFlood", "feFuncA", "feFuncB", "feFuncG", "feFuncR", "feImage",
    "feMerge", "altGlyph", "clipPath", "feOffset", "glyphRef", "textPath", "altGlyphDef",
    "feComposite", "feMergeNode", "feSpotLight", "altGlyphItem", "animateColor", "feDropShadow",
    "feMorphology", "fePointLight", "feTurbulence", "animateMotion", "feColorMatrix",
    "foreignObject", "feDistantLight", "feGaussianBlur", "linearGradient", "radialGradient",
    "animateTransform", "feConvolveMatrix", "feDiffuseLighting", "feDisplacementMap",
    "feSpecularLighting", "feComponentTransfer",
];

#[rustfmt::skip]
const SVG_ATTRIBUTES: &[&str] = &[
    "refX", "refY", "targetX", "targetY", "viewBox", "calcMode", "edgeMode", "glyphRef", "keyTimes",
    "keyPoints", "maskUnits", "pointsAtX", "pointsAtY", "pointsAtZ", "repeatDur", "keySplines",
    "numOctaves", "pathLength", "textLength", "viewTarget", "zoomAndPan", "baseProfile",
    "filterUnits", "markerUnits", "markerWidth", "repeatCount", "startOffset", "stitchTiles",
    "tableValues", "kernelMatrix", "lengthAdjust", "markerHeight", "patternUnits", "spreadMethod",
    "stdDeviation", "surfaceScale", "attributeName", "attributeType", "baseFrequency",
    "clipPathUnits", "gradientUnits", "preserveAlpha", "primitiveUnits", "systemLanguage",
    "diffuseConstant", "kernelUnitLength", "maskContentUnits", "patternTransform",
    "requiredFeatures", "specularConstant", "specularExponent", "xChannelSelector",
    "yChannelSelector", "gradientTransform", "limitingConeAngle", "requiredExtensions",
    "patternContentUnits", "preserveAspectRatio",
];

fn find(table: &[&'static str], name: &str) -> Option<&'static str> {
    let short_enough = table.iter().take_while(|adjusted| adjusted.len() <= name.len());
    short_enough.copied().find(|adjusted| adjusted.eq_ignore_ascii_case(name))
}

pub(super) fn svg_element(name: &str) -> &str {
    find(SVG_ELEMENTS, name).unwrap_or(name)
}

/// `None` if the name stays as it is.
pub(super) fn attribute(namespace: Namespace, name: &str) -> Option<&'static str> {
    match namespace {
        Namespace::Svg => find(SVG_ATTRIBUTES, name),
        Namespace::MathMl => find(&["definitionURL"], name),
        Namespace::Html => None,
    }
}

/// The prefix and the local name of an attribute of SVG or MathML that has a namespace.
pub(super) fn namespaced(name: &str) -> Option<(&str, &str)> {
    match name.split_once(':').unwrap_or((name, name)) {
        parts @ (("xlink", "actuate" | "arcrole" | "href" | "role" | "show" | "title" | "type")
        | ("xml", "lang" | "space")
        | ("xmlns", "xlink")) => Some(parts),
        _ => (name == "xmlns").then_some((name, name)),
    }
}
