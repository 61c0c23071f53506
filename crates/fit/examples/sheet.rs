//! Draws the grasp that each prop gets with no click: `sheet OUT.png HAND PROP...`.
//!
//! A prop may be followed by `:KIND`.

#[path = "../benches/grasps/sheet.rs"]
mod sheet;

use std::error::Error;
use std::path::Path;
use std::sync::Arc;

use glam::Mat4;
use gripwright_fit::{CollisionMesh, Fitter, GraspKind, Request, measure};
use gripwright_model::{Model, Posed};
use gripwright_posing::{HandModel, HandSkin};

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [out, hand, props @ ..] = &arguments[..] else {
        return Err("usage: sheet OUT.png HAND PROP...".into());
    };
    let model = Arc::new(Model::load(Path::new(hand))?);
    let map = model.hands().pop().ok_or("the model has no hand")?;
    let side = map.side;
    let hand = Arc::new(HandModel::bind(Arc::new(HandSkin::new(model, map)), 1.0, 0.0)?);
    let (fitter, mut sheet) = (Fitter::new(hand.clone()), sheet::Sheet::new(320)?);
    for argument in props {
        let named = argument
            .rsplit_once(':')
            .and_then(|(file, kind)| Some((file, GraspKind::from_name(kind)?)));
        let prop = Posed::at(
            Arc::new(Model::load(Path::new(named.map_or(argument.as_str(), |(file, _)| file)))?),
            Mat4::IDENTITY,
        );
        let solid = CollisionMesh::new(&prop.soup())?;
        match fitter
            .grasp(&solid, &Request { kind: named.map(|(_, kind)| kind), ..Request::new(side) })
        {
            Ok(best) => {
                let contact = measure(&hand, side, &best.grasp, &solid, false);
                let gaps = contact.fingers.map(|gap| gap.unwrap_or(f32::NAN) * 1000.0);
                println!(
                    "{argument}: {}, {:.1} mm deep, gaps {gaps:.1?}, opposed: {}",
                    best.kind,
                    contact.deepest * 1000.0,
                    contact.opposed
                );
                sheet.add(&hand, side, &best.grasp, &prop);
            }
            Err(error) => {
                println!("{argument}: {error}");
                sheet.add_blank();
            }
        }
    }
    sheet.save(Path::new(out), 2)
}
