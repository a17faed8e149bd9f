//! The comparison of screens, on screens that are written out or generated here.

mod changes;
mod properties;
mod rules;
mod sketch;
