//! [HTML's pseudo-classes](https://html.spec.whatwg.org/multipage/semantics-other.html#pseudo-classes)
//! on a page that has just been loaded, without scripts. Most are defined by other selectors.

use crate::dom::page_state::FormState;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Meaning {
    /// It needs a user, a script or a URL.
    Never,
    Selector(&'static str),
    Form(FormState),
    Language(Box<[Box<str>]>),
    RightToLeft,
    Editable,
    CustomName,
}

/// `name` is in lower case. One that starts with `-` serves only other definitions.
pub(super) fn named(name: &str) -> Option<Meaning> {
    Some(Meaning::Selector(match name {
        "active" | "autofill" | "focus" | "focus-visible" | "focus-within" | "fullscreen"
        | "hover" | "modal" | "picture-in-picture" | "popover-open" | "target" | "user-invalid"
        | "user-valid" | "visited" => return Some(Meaning::Never),
        "-checked" => return Some(Meaning::Form(FormState::Checked)),
        "-default-button" => return Some(Meaning::Form(FormState::DefaultButton)),
        "-in-unchecked-group" => return Some(Meaning::Form(FormState::InUncheckedGroup)),
        "-custom-name" => return Some(Meaning::CustomName),
        "-editable" => return Some(Meaning::Editable),

        "any-link" | "link" => "html|a[href], html|area[href], svg|a[*|href]",
        "defined" => ":not(:-custom-name, html|*[is])",
        "open" => "html|details[open], html|dialog[open]",

        "checked" => "html|input[type=checkbox][checked], :is(:-radio, html|option):-checked",
        "default" => {
            "html|input[checked]:is([type=checkbox], [type=radio]), html|option[selected],
             html|*:is(button, input):-default-button"
        }
        "indeterminate" => ":-radio:-in-unchecked-group, html|progress:not([value])",
        "disabled" => {
            ":is(:-control, html|fieldset):is([disabled], :-disabled-part, :-disabled-part *),
             html|optgroup[disabled], html|option[disabled], html|optgroup[disabled] > html|option"
        }
        "enabled" => ":is(:-control, html|fieldset, html|optgroup, html|option):not(:disabled)",
        "required" => "html|*[required]:is(select, textarea, input:not(:-never-required))",
        "optional" => ":-control:not(:required)",
        "read-write" => {
            "html|*:is(textarea, input:not(:-not-typed)):not([readonly], :disabled),
             html|*:not(input, textarea):-editable"
        }
        "read-only" => "html|*:not(:read-write)",
        "placeholder-shown" => {
            "html|input[placeholder]:not(:-not-typed, :-date, [value]:not([value=''])),
             html|textarea[placeholder]:empty"
        }

        "-control" => "html|*:is(button, input, select, textarea)",
        "-radio" => "html|input[type=radio]",
        "-disabled-part" => "html|fieldset[disabled] > :not(html|legend:first-of-type)",
        // The kinds of `input`. An unknown type is `text`, so these list the others.
        "-never-required" => {
            "[type=hidden], [type=range], [type=color], [type=submit], [type=image], [type=reset],
             [type=button]"
        }
        "-not-typed" => ":-never-required, [type=checkbox], [type=radio], [type=file]",
        "-date" => "[type=date], [type=month], [type=week], [type=time], [type=datetime-local]",
        _ => return None,
    }))
}

/// The meaning of `:dir()`.
pub(super) fn direction(argument: &str) -> Meaning {
    match argument {
        "rtl" => Meaning::RightToLeft,
        "ltr" => Meaning::Selector(":not(:dir(rtl))"),
        _ => Meaning::Never,
    }
}
