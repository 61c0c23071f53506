//! Text over the view.

use egui::{Align2, FontId, Painter, Pos2, vec2};

use crate::ui::theme;

pub fn caption(painter: &Painter, at: Pos2, anchor: Align2, text: String) {
    let galley = painter.layout(
        text,
        FontId::proportional(14.0),
        theme::TEXT.now(),
        (painter.clip_rect().width() - 220.0).max(240.0),
    );
    let rect = anchor.anchor_size(at, galley.size());
    painter.rect_filled(rect.expand2(vec2(8.0, 5.0)), 5, theme::SCRIM);
    painter.galley(rect.min, galley, theme::TEXT.now());
}

/// Keys and what they do, in two columns.
pub fn legend(painter: &Painter, left_bottom: Pos2, rows: &[(&str, &str)]) {
    let (keys, does): (Vec<&str>, Vec<&str>) = rows.iter().copied().unzip();
    let [keys, does] = [(keys, theme::TEXT_STRONG), (does, theme::TEXT)].map(|(lines, color)| {
        painter.layout_no_wrap(lines.join("\n"), FontId::proportional(11.5), color.now())
    });
    let indent = vec2(keys.size().x + 10.0, 0.0);
    let rect = Align2::LEFT_BOTTOM.anchor_size(left_bottom, indent + does.size());
    painter.rect_filled(rect.expand2(vec2(8.0, 5.0)), 5, theme::SCRIM);
    painter.galley(rect.min, keys, theme::TEXT.now());
    painter.galley(rect.min + indent, does, theme::TEXT.now());
}
