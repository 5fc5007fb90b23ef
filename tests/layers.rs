//! Checks that the crate's modules depend on each other in one direction only.
#![cfg(not(target_arch = "wasm32"))]
#![cfg(test)]

use std::{collections::BTreeSet, fs, path::Path};

const SOURCE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/src");

/// The path of a module or an item from the crate's root, such as `["http", "reply"]`.
type ItemPath = Vec<String>;

/// Returns each module in a folder with its code, leaving out `lib.rs`, tests and comments.
fn read_modules(folder: &Path, parent: &[String]) -> Vec<(ItemPath, String)> {
    let mut modules = Vec::new();
    for file in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        let name = file.file_stem().unwrap().to_str().unwrap();
        let module = if name == "mod" { parent.to_vec() } else { [parent, &[name.into()]].concat() };
        if name == "lib" || name == "tests" {
            continue;
        } else if file.is_dir() {
            modules.extend(read_modules(&file, &module));
        } else if file.extension().is_some_and(|extension| extension == "rs") {
            let text = fs::read_to_string(&file).unwrap();
            let lines: Vec<_> = text.lines().filter(|line| !line.trim_start().starts_with("//")).collect();
            modules.push((module, lines.join("\n")));
        }
    }
    modules
}

/// Returns every path of two or more segments in the code. `a::{b, c::d}` gives `a::b` and `a::c::d`.
fn paths_in(code: &str) -> Vec<String> {
    let is_separator = |character: char| !character.is_alphanumeric() && !"_:*".contains(character);
    let mut paths = Vec::new();
    let mut groups: Vec<String> = Vec::new();
    for piece in code.split_inclusive(is_separator) {
        let word = piece.trim_end_matches(is_separator);
        let path = format!("{}{word}", groups.last().map_or("", String::as_str));
        if piece.ends_with("::{") {
            groups.push(path);
        } else if !word.is_empty() && path.contains("::") {
            paths.push(path);
        }
        if piece.ends_with('}') {
            groups.pop();
        }
    }
    paths
}

/// Turns a path that is written in `module` into one from the crate's root.
fn resolve(module: &[String], path: &str) -> ItemPath {
    let mut resolved = module.to_vec();
    for segment in path.split("::") {
        match segment {
            "crate" => resolved.clear(),
            "super" => drop(resolved.pop()),
            "self" => {}
            name => resolved.push(name.into()),
        }
    }
    resolved
}

/// Returns each pair of a module and another module that it uses. An empty path stands for `lib.rs`.
fn imports() -> BTreeSet<(ItemPath, ItemPath)> {
    let modules = read_modules(Path::new(SOURCE), &[]);
    let mut imports = BTreeSet::new();
    for (module, code) in &modules {
        for path in paths_in(code) {
            let mut used = resolve(module, &path);
            while !used.is_empty() && !modules.iter().any(|(known, _)| *known == used) {
                used.pop();
            }
            if used != *module {
                imports.insert((module.clone(), used));
            }
        }
    }
    assert!(imports.len() > modules.len(), "only {} imports were found", imports.len());
    imports
}

#[test]
fn a_layer_uses_only_the_layers_below_it() {
    let root = fs::read_to_string(format!("{SOURCE}/lib.rs")).unwrap();
    let layers: Vec<_> = root.lines().filter_map(|line| line.strip_prefix("mod ")?.strip_suffix(';')).collect();
    // `lib.rs` itself has the position `None`, which is less than any other.
    let position = |module: &ItemPath| module.first().map(|name| layers.iter().position(|it| it == name).unwrap());
    let upward: Vec<_> = imports().into_iter().filter(|(user, used)| position(used) < position(user)).collect();
    assert!(upward.is_empty(), "each of these uses a layer above its own: {upward:?}");
}

#[test]
fn the_files_of_a_folder_do_not_import_each_other_in_a_cycle() {
    // Seen from the folder that holds both ends of an import, a subfolder counts as one file.
    let mut edges = BTreeSet::new();
    for (user, used) in imports() {
        let shared = user.iter().zip(&used).take_while(|(left, right)| left == right).count();
        let file = |module: ItemPath| module.into_iter().take(shared + 1).collect::<Vec<_>>().join("::");
        edges.insert((file(user), file(used)));
    }
    // An import can be in a cycle only if another leads to it and another follows it.
    loop {
        let before = edges.clone();
        edges.retain(|(user, used)| before.iter().any(|it| it.1 == *user) && before.iter().any(|it| it.0 == *used));
        if edges == before {
            break;
        }
    }
    assert!(edges.is_empty(), "these imports form a cycle: {edges:?}");
}
