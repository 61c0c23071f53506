//! OBJ and STL files, as exporters write them and as editors and accidents leave them.
#![allow(clippy::unwrap_used, reason = "the helpers are test code")]

use std::{f32::consts::TAU, fs};

use glam::{Mat4, Quat, Vec2, Vec3};
use gripwright_model::{Alpha, Model, Posed};

const SQUARE: &str = "v 0 0 0\nv 1.5 0 0\nv 1.5 1 0\nv 0 1 0\n";

type Triangle = [Vec3; 3];

fn read(file: impl AsRef<[u8]>) -> Model {
    Model::from_bytes(file.as_ref(), "prop").unwrap()
}

#[track_caller]
fn assert_refused(file: impl AsRef<[u8]>, name: &str, cause: &str) {
    let message = Model::from_bytes(file.as_ref(), name).unwrap_err().to_string();
    assert!(message.contains(name) && message.contains(cause), "{message}");
}

fn names(model: &Model) -> Vec<&str> {
    model.nodes.iter().map(|node| node.name.as_str()).collect()
}

fn triangles(model: Model) -> Vec<Triangle> {
    let soup = Posed::at(model.into(), Mat4::IDENTITY).soup();
    soup.triangles.iter().map(|t| t.map(|vertex| soup.positions[vertex as usize])).collect()
}

/// A capped rod along Z with a radius of one.
fn rod(sides: usize) -> Vec<Triangle> {
    let rim =
        |side: usize, z| Vec2::from_angle(TAU * (side % sides) as f32 / sides as f32).extend(z);
    let slice = |side| {
        let [a, b, c, d] = [rim(side, 0.0), rim(side + 1, 0.0), rim(side + 1, 1.0), rim(side, 1.0)];
        [[a, b, c], [a, c, d], [Vec3::ZERO, b, a], [Vec3::Z, d, c]]
    };
    (0..sides).flat_map(slice).collect()
}

fn ascii_stl(name: &str, triangles: &[Triangle]) -> String {
    let facet = |triangle: &Triangle| {
        let vertices = triangle.map(|p| format!("  vertex {:e} {} {}\n", p.x, p.y, p.z)).concat();
        format!("facet normal 0 0 0\n outer loop\n{vertices} endloop\nendfacet\n")
    };
    format!("solid {name}\n{}endsolid {name}\n", triangles.iter().map(facet).collect::<String>())
}

fn binary_stl(header: &str, count: u32, triangles: &[Triangle]) -> Vec<u8> {
    let mut bytes = format!("{header:80}").into_bytes();
    bytes.extend(count.to_le_bytes());
    for &[a, b, c] in triangles {
        bytes.extend(
            [Vec3::NAN, a, b, c].iter().flat_map(Vec3::to_array).flat_map(f32::to_le_bytes),
        );
        bytes.extend([0; 2]);
    }
    bytes
}

#[test]
fn objects_and_groups_become_nodes_with_unique_names() {
    let parts = [
        "",
        "o gun\ng grip",
        "g slide",
        "g grip",
        "o empty\no clip\ng default",
        "o clip",
        "o clip 2",
    ];
    let model = read(SQUARE.to_owned() + &parts.map(|part| format!("{part}\nf 1 2 3\n")).concat());
    assert_eq!(names(&model), ["part", "gun/grip", "gun/slide", "clip", "clip 3", "clip 2"]);
    assert_eq!(model.meshes[1].primitives[0].triangles.len(), 2);
    let model = read(format!("{SQUARE}g Box #1 # the lid\nf 1 2 3\ng base\nf 1 3 4"));
    assert_eq!(names(&model), ["Box #1", "base"]);
}

#[test]
fn concave_faces_are_covered_exactly_and_keep_their_winding() {
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..200 {
        let count = random.usize(4..30);
        let outline: Vec<Vec2> = (0..count)
            .map(|i| Vec2::from_angle(TAU * i as f32 / count as f32) * (0.1 + random.f32()))
            .collect();
        let area: f32 = (0..count).map(|i| outline[i].perp_dot(outline[(i + 1) % count])).sum();
        let turn = Quat::from_scaled_axis(Vec3::from([0; 3].map(|_| 6.0 * random.f32())));
        let points = outline.iter().map(|point| turn * point.extend(0.0));
        let mut file: String = points.map(|p| format!("v {} {} {}\n", p.x, p.y, p.z)).collect();
        file += "f";
        file.extend((1..=count).map(|index| format!(" {index}")));
        let areas = triangles(read(file)).into_iter().map(|[a, b, c]| (b - a).cross(c - a));
        let areas: Vec<f32> = areas.map(|area| area.dot(turn * Vec3::Z)).collect();
        assert!(areas.iter().all(|&area| area > -1e-6), "{areas:?}");
        assert!((areas.iter().sum::<f32>() - area).abs() < 1e-4);
    }
}

#[test]
fn every_way_to_write_a_face_gives_the_same_triangles() {
    let expected = triangles(read(format!("{SQUARE}f 1 2 3\nf 1 3 4")));
    for file in [
        format!("{SQUARE}f -4 -3 -2 -1\nv 9 9 9"),
        format!("f 1 2 3 4\n{SQUARE}"),
        format!("{SQUARE}f 1 2 \\\n 3 4 # a quad"),
        format!("{SQUARE}f 1/1/1 2/2/2 3/3/3 4/4/4"),
        format!("{SQUARE}vt 0.5\nvn 0 0 1\nf 1/1 2//1 3/-1/-1 4/"),
    ] {
        assert_eq!(triangles(read(&file)), expected, "{file}");
    }
}

#[test]
fn stated_normals_are_kept_and_unusable_ones_come_from_the_face() {
    let model = read(format!("{SQUARE}vn 2 0 0\nvn 0 0 0\nvn nan -1.#IND 0\nf 1//1 2//2 3//3"));
    assert_eq!(model.meshes[0].primitives[0].normals, [Vec3::X, Vec3::Z, Vec3::Z]);
}

#[test]
fn vertex_colours_are_made_linear_from_either_range_and_shown_unshaded() {
    for [full, half] in [[1.0, 0.5], [255.0, 127.5]] {
        let model = read(format!("v 0 0 0 {full} {half} 0\nv 1 0 0 1\nv 0 1 0\nf 1 2 3"));
        let primitive = &model.meshes[0].primitives[0];
        let color = Vec3::from_slice(&primitive.colors[0]);
        assert!(color.abs_diff_eq(Vec3::new(1.0, 0.214, 0.0), 1e-3), "{color}");
        assert_eq!(primitive.colors[1], [1.0; 4]);
        assert_eq!(model.materials[primitive.material.unwrap()].base_color, [1.0; 4]);
    }
}

#[test]
fn materials_and_textures_are_read_and_missing_ones_are_warnings() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    let obj = format!(
        "mtllib my gun.mtl\n{SQUARE}vt 0.25 0.125\nusemtl Material #25\nf 1 2 3\n\
         usemtl wood\nf 1/1 3/1 4/1"
    );
    fs::write(path("gun.obj"), &obj).unwrap();
    let load = || Model::load(&path("gun.obj")).unwrap();
    assert_eq!(
        load().warnings,
        ["The materials in \"my gun.mtl\" are left out: there is no such file."]
    );
    assert_eq!(read(&obj).warnings.len(), 1);

    let mtl = "newmtl Material #25\r\nKd 0.5 0.25 1\r\nd 0.5\r\n\
               newmtl wood\r\nKd 0 0 0\r\nmap_Kd -clamp on -s 2 2 1 -o 0.25 C:\\art\\Oak 2.png\r\n";
    fs::write(path("my gun.mtl"), mtl).unwrap();
    assert!(matches!(&load().warnings[..], [warning] if warning.contains("Oak 2.png")));

    image::RgbImage::from_pixel(1, 1, image::Rgb([9, 8, 7])).save(path("oak 2.png")).unwrap();
    let model = load();
    assert_eq!(model.warnings, [""; 0]);
    let [glass, wood] =
        [0, 1].map(|i| &model.materials[model.meshes[0].primitives[i].material.unwrap()]);
    assert_eq!((glass.base_color, glass.alpha), ([0.5, 0.25, 1.0, 0.5], Alpha::Blend));
    assert_eq!(wood.base_color, [1.0; 4]);
    assert_eq!(
        model.images[wood.base_color_texture.unwrap()].decode(64).unwrap().as_chunks::<4>().0,
        [[9, 8, 7, 255]]
    );
    assert_eq!(model.meshes[0].primitives[1].uvs[0], Vec2::new(0.75, 0.75));
}

#[test]
fn what_an_obj_file_loses_is_said() {
    let warnings = read(format!("{SQUARE}f 1 2 3\nl 1 2\nsurf 0 1\nusemtl red\nwhat")).warnings;
    for wanted in ["lines", "Free-form", "\"red\"", "Line 9"] {
        assert!(warnings.iter().any(|warning| warning.contains(wanted)), "{warnings:?}");
    }
}

#[test]
fn faults_in_an_obj_file_name_their_line() {
    for (line, cause) in [
        ("v 1 nan 0", "\"nan\" is not a finite number"),
        ("v 1 0 1.#INF", "\"1.#INF\" is not a finite number"),
        ("v 1e99 0 0", "\"1e99\" is not a finite number"),
        ("v 1 2", "a vertex needs three numbers"),
        ("f 1 2 5", "a face uses vertex 5, but there are 4"),
        ("f 1 2 -5", "a face uses vertex -5, but there are 4"),
        ("f 0 1 2", "a face uses vertex 0, but they are counted from 1"),
        ("f 1 2 3.5", "\"3.5\" is not the number of a vertex"),
        ("f 1//2 2 3\nvn 0 0 1", "a face uses normal 2, but there are 1"),
    ] {
        let file = format!("# comment\n\n{SQUARE}{line}").replace('\n', "\r\n");
        assert_refused(file, "gun.obj", &format!("on line 7, {cause}"));
    }
    assert_refused(SQUARE, "cloud.obj", "no faces");
}

#[test]
fn text_reads_the_same_however_it_was_saved() {
    for text in [format!("o Griffstück\n{SQUARE}f 1 2 3 4\n"), ascii_stl("Griffstück", &rod(3))] {
        let marked = format!("\u{feff}{text}");
        let variants: [Vec<u8>; 8] = [
            marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            marked.into(),
            text.replace('\n', "\r\n").into(),
            text.replace('\n', "\r").into(),
            text.replace(' ', "\t ").into(),
            text.replace('.', ",").into(),
            format!("\n{text}\x1a").into(),
        ];
        for (index, bytes) in variants.iter().enumerate() {
            assert_eq!(format!("{:?}", read(bytes)), format!("{:?}", read(&text)), "{index}");
        }
    }
}

#[test]
fn a_name_that_is_not_unicode_loses_only_its_other_letters() {
    for text in [format!("o Griffstück\n{SQUARE}f 1 2 3 4\n"), ascii_stl("Griffstück", &rod(3))] {
        let latin_1: Vec<u8> = text.chars().map(|letter| letter as u8).collect();
        let replaced = text.replace('ü', "\u{fffd}");
        assert_eq!(format!("{:?}", read(latin_1)), format!("{:?}", read(replaced)));
    }
}

#[test]
fn an_stl_file_is_the_same_as_text_or_binary_whatever_its_header() {
    let text = ascii_stl("rod", &rod(5));
    let rod = rod(5);
    for file in
        [text.to_uppercase(), text.replace('\n', " "), text.replace("0 0 0\n o", "nan nan nan\n o")]
    {
        assert_eq!(triangles(read(file)), rod);
    }
    for header in ["", "solid rod", "solid rod\nfacet normal", "{", "BLENDER"] {
        assert_eq!(triangles(read(binary_stl(header, 20, &rod))), rod, "{header}");
    }
    for header in ["", "solid rod"] {
        let padded = [binary_stl(header, 20, &rod), vec![0; 100]].concat();
        for file in [padded, binary_stl(header, 0, &rod)] {
            let model = Model::from_bytes(&file, "ROD.STL").unwrap();
            assert_eq!((model.warnings.len(), triangles(model)), (0, rod.clone()));
        }
    }
}

#[test]
fn each_solid_becomes_a_node_with_a_unique_name() {
    let model =
        read(["left cap", "", "left cap", ""].map(|name| ascii_stl(name, &rod(3))).concat());
    assert_eq!(names(&model), ["left cap", "part", "left cap 2", "part 2"]);
}

#[test]
fn a_rod_is_smooth_around_and_sharp_at_its_caps() {
    let model = read(binary_stl("", 96, &rod(24)));
    let primitive = &model.meshes[0].primitives[0];
    assert_eq!(primitive.positions.len(), 4 * 24 + 2);
    for (position, normal) in primitive.positions.iter().zip(&primitive.normals) {
        let around = position.with_z(0.0);
        let cap = Vec3::Z * (2.0 * position.z - 1.0);
        assert!(normal.abs_diff_eq(around, 1e-5) || normal.abs_diff_eq(cap, 1e-5), "{normal}");
    }
}

#[test]
fn faults_in_an_stl_file_name_their_line_or_triangle() {
    let text = ascii_stl("a", &[[Vec3::ZERO, Vec3::X, Vec3::Y]]);
    for (file, cause) in [
        (text.replace("1e0", "inf"), "on line 5, \"inf\" is not a finite number"),
        (text.replace("vertex 1e0 0 0", ""), "on line 8, a facet has fewer than three"),
        (text.replace("endloop", "7"), "on line 7, \"7\" stands where"),
        (text[..text.find("endloop").unwrap()].into(), "on line 6, it ends within a facet"),
        (ascii_stl("a", &[]), "no faces"),
    ] {
        assert_refused(file, "a.stl", cause);
    }
    assert!(read(text.replace("endsolid a", "")).warnings[0].contains("cut short"));
    for header in ["", "solid a"] {
        let cause = "declares 4294967295 triangles, but is cut short after 12";
        assert_refused(binary_stl(header, u32::MAX, &rod(3)), "a.stl", cause);
        assert!(
            Model::from_bytes(&binary_stl(header, 2, &rod(3)), "a.stl").unwrap().warnings[0]
                .contains("500 bytes")
        );
    }
    assert_refused(binary_stl("", 2, &[[Vec3::X; 3], [Vec3::NAN; 3]]), "a.stl", "triangle 2");
}

#[test]
fn changed_or_cut_files_never_panic_and_what_loads_is_sound() {
    let obj = format!(
        "o a\n{SQUARE}v 0.2 0.5 0 1 0 0\nvt 0 1\nvn 0 0 1\nf 1/1/1 2 3 -2 5\ng b\nf 1 2 3\n"
    );
    let mut random = fastrand::Rng::with_seed(2);
    let mut survivors = 0;
    for whole in [obj.into(), ascii_stl("a", &rod(3)).into(), binary_stl("solid", 12, &rod(3))] {
        for round in 0..1000 {
            let mut bytes: Vec<u8> = whole.clone();
            let any = random.u8(..);
            bytes[random.usize(..whole.len())] =
                random.choice(*b"019-/\\ \n#e").filter(|_| round % 2 == 0).unwrap_or(any);
            bytes.truncate(random.usize(..4 * whole.len()));
            let Ok(model) = Model::from_bytes(&bytes, "a.stl") else { continue };
            assert!(model.primitives().all(|(_, it)| it.normals.iter().all(|n| n.is_normalized())));
            assert_eq!(triangles(read(model.to_glb().unwrap())), triangles(model));
            survivors += 1;
        }
    }
    assert!(survivors > 500);
}
