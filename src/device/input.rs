//! What a device can be told to do, once a target has been resolved to a point on its own screen.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::screen::Point;

#[derive(Clone, Debug, PartialEq, Hash, Serialize)]
#[serde(tag = "op", rename_all = "snake_case")]
pub enum Input {
    Start {
        intent: Intent,
    },
    Broadcast {
        intent: Intent,
    },
    Tap(Point),
    LongTap(Point),
    /// Without `fling` the finger rests before it lifts, so content moves by the distance alone.
    Swipe {
        from: [i32; 2],
        to: [i32; 2],
        fling: bool,
    },
    /// Replaces the text of the field at that point.
    SetText {
        #[serde(flatten)]
        at: Point,
        text: String,
    },
    Key {
        code: u32,
    },
    /// Does nothing when no keyboard is shown.
    HideKeyboard,
    /// Lets device time pass.
    Wait {
        ms: u64,
    },
}

impl Input {
    pub const BACK: Input = Input::Key { code: 4 };
    pub const MENU: Input = Input::Key { code: 82 };
}

/// Always addressed to the app under test.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default)]
pub struct Intent {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub action: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub data: Option<String>,
    #[serde(rename = "type", skip_serializing_if = "Option::is_none")]
    pub mime_type: Option<String>,
    /// A full class name.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub component: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub categories: Vec<String>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub extras: BTreeMap<String, String>,
}

impl Intent {
    pub fn link(address: &str) -> Intent {
        Intent { action: Some("android.intent.action.VIEW".into()), data: Some(address.into()), ..Intent::default() }
    }

    pub fn launcher(activity: &str) -> Intent {
        Intent {
            action: Some("android.intent.action.MAIN".into()),
            categories: vec!["android.intent.category.LAUNCHER".into()],
            component: Some(activity.into()),
            ..Intent::default()
        }
    }
}
