//! How far a part goes, what moves it, and where it comes to rest.

use egui::Ui;
use gripwright_library::{Part, Prop};
use gripwright_runtime::internal::{Follows, Mechanism};

use crate::ui::widgets::{amount, choice, name_choice, number_field, row};

pub fn mechanism_rows(ui: &mut Ui, prop: &Prop, part: &mut Part) {
    let others: Vec<String> = prop
        .parts
        .iter()
        .filter(|other| !prop.is_on(other, &part.node))
        .map(|other| other.node.clone())
        .collect();
    if !others.is_empty() {
        let mut on = part.on.clone().unwrap_or_default();
        row(ui, "Is on", |ui, label| name_choice(ui, label, &mut on, &others, Some("The prop")));
        part.on = Some(on).filter(|on| !on.is_empty());
    }
    let mechanism = &mut part.mechanism;
    if part.by_hand {
        let name = |follows| match follows {
            Follows::Position => "The hand's place".into(),
            Follows::Twist => "The hand's twist".into(),
            Follows::Lean => "The hand, leaning any way".into(),
        };
        row(ui, "Follows", |ui, label| {
            choice(ui, label, &mut mechanism.follows, Follows::ALL, name)
        });
    }
    if mechanism.follows != Follows::Lean {
        range_rows(ui, mechanism);
        row(ui, "Detents", |ui, label| {
            let field = ui.add(number_field(ui, &mut mechanism.detents));
            field
                .labelled_by(label)
                .on_hover_text("How many steps the motion above is divided into");
        });
    }
    let spring =
        amount(ui, "Springs back in", mechanism.spring_seconds, 0.0..=Mechanism::MAX_SPRING, " s");
    mechanism.spring_seconds = spring.unwrap_or(mechanism.spring_seconds);
}

/// The range is in per cent of the part's motion.
fn range_rows(ui: &mut Ui, mechanism: &mut Mechanism) {
    const MOST: f32 = 100.0 * Mechanism::MAX_VALUE;
    let mut is_endless = mechanism.range.is_none();
    if ui
        .checkbox(&mut is_endless, "It has no end")
        .on_hover_text("For a wheel or a crank")
        .changed()
    {
        mechanism.range = Mechanism::default().range.filter(|_| !is_endless);
    }
    let Some([low, high]) = mechanism.range else { return };
    let low = amount(ui, "Goes from", low * 100.0, -MOST..=0.0, "%")
        .map_or(low, |percent| percent / 100.0);
    let high = amount(ui, "Goes to", high * 100.0, 0.0..=MOST, "%")
        .map_or(high, |percent| percent / 100.0);
    if low < high {
        mechanism.range = Some([low, high]);
    }
}
