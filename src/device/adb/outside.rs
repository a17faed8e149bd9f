//! What kind of app the app under test has opened. No I/O.
//!
//! Phones differ in their browsers, dialers and choosers, but the intent that opens one is the same on all of them.

/// Reads the intent of the system's `START` log line. None when it does not take the user out of `package`.
pub fn kind(intent: &str, package: &str) -> Option<&'static str> {
    let field = |name| intent.split([' ', '{', '}']).find_map(|word| word.strip_prefix(name)).unwrap_or_default();
    let (action, scheme) = (field("act="), field("dat=").split(':').next().unwrap_or_default());
    if field("cmp=").split('/').next() == Some(package) {
        return None;
    }
    Some(match (action.rsplit('.').next().unwrap_or_default(), scheme) {
        ("REQUEST_PERMISSIONS" | "REVIEW_PERMISSIONS", _) => return None,
        _ if field("cat=").contains("category.HOME") => "home",
        _ if action.starts_with("android.settings.") || field("cmp=").starts_with("com.android.settings/") => {
            "settings"
        }
        ("DIAL" | "CALL", _) | (_, "tel") => "dialer",
        (_, "mailto") => "mail",
        ("WEB_SEARCH", _) | ("VIEW", "http" | "https") => "browser",
        ("CHOOSER" | "SEND" | "SEND_MULTIPLE", _) | (_, "sms" | "smsto" | "mms" | "mmsto") => "share",
        ("PICK" | "GET_CONTENT" | "OPEN_DOCUMENT" | "OPEN_DOCUMENT_TREE" | "CREATE_DOCUMENT" | "PICK_IMAGES", _) => {
            "picker"
        }
        ("IMAGE_CAPTURE" | "VIDEO_CAPTURE" | "STILL_IMAGE_CAMERA", _) => "camera",
        _ => "other",
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_link_is_a_browser_whichever_app_takes_it() {
        for taker in ["com.android.chrome/.Main", "android/com.android.internal.app.ResolverActivity"] {
            let intent =
                format!("u0 {{act=android.intent.action.VIEW dat=https://a.example/... cmp={taker}}} from uid 1");
            assert_eq!(kind(&intent, "org.app"), Some("browser"));
        }
        assert_eq!(kind("u0 {act=android.intent.action.VIEW dat=https://a cmp=org.app/.Link}", "org.app"), None);
    }
}
