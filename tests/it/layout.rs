//! No files import each other in a circle.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use passmill::ir::analysis::reachable;

type Names = Vec<String>;

/// A source file, as far as its imports go.
#[derive(Default)]
struct Module {
    /// Each path that it writes, in a `use` or in its code.
    paths: Vec<Names>,
    /// The paths of its `use` declarations, by the names that they bind.
    imports: Vec<(String, Names)>,
    declared: Names,
}

/// The files of one crate, by their module paths.
type Crate = BTreeMap<Names, Module>;

/// The words and marks of a text, without its comments and strings.
fn tokens(text: &str) -> Vec<&str> {
    let (mut tokens, mut rest) = (Vec::new(), text.trim_start());
    while let Some(first) = rest.chars().next() {
        let through =
            |from: usize, end: &str| rest[from..].find(end).map_or(rest.len(), |at| from + at + end.len());
        let length = match rest.as_bytes() {
            [b'/', b'/', ..] => through(0, "\n"),
            [b'r', b'#', b'"', ..] => through(3, "\"#"),
            [b'r', b'"', ..] => through(2, "\""),
            [b'\'', b'"', ..] | [b'\'', b'\\', ..] => 3,
            [b':', b':', ..] => 2,
            [b'"', inside @ ..] => {
                let mut escaped = false;
                let ends = |&byte: &u8| {
                    !std::mem::replace(&mut escaped, false) && {
                        escaped = byte == b'\\';
                        byte == b'"'
                    }
                };
                inside.iter().position(ends).map_or(rest.len(), |at| at + 2)
            }
            _ => rest
                .find(|letter: char| !letter.is_alphanumeric() && letter != '_')
                .unwrap_or(rest.len())
                .max(first.len_utf8()),
        };
        tokens.push(&rest[..length]);
        rest = rest[length..].trim_start();
    }
    tokens
}

/// Reads `a::b` or `a::{b, c as d}`, and adds each path in it with the name that a `use` would bind.
fn read_tree(tokens: &[&str], at: &mut usize, mut path: Names, found: &mut Vec<(String, Names)>) {
    loop {
        *at += 1;
        match tokens[*at - 1] {
            "{" => {
                while tokens[*at] != "}" {
                    read_tree(tokens, at, path.clone(), found);
                    *at += usize::from(tokens[*at] == ",");
                }
                return *at += 1;
            }
            "self" => {}
            word => path.push(word.to_owned()),
        }
        match tokens[*at..] {
            ["::", ..] => *at += 1,
            ["as", name, ..] => {
                *at += 2;
                return found.push((name.to_owned(), path));
            }
            _ => return found.push((path.last().cloned().unwrap_or_default(), path)),
        }
    }
}

fn read_module(text: &str) -> Module {
    let (tokens, mut module, mut at) = (tokens(text), Module::default(), 0);
    // The depth of braces, and that at which each enclosing `mod name {` began.
    let (mut depth, mut inline) = (0, Vec::new());
    while at < tokens.len() {
        let (is_use, mut found) = (at > 0 && tokens[at - 1] == "use", Vec::new());
        match tokens[at..] {
            ["mod", name, "{", ..] => {
                module.declared.push(name.to_owned());
                inline.push(depth);
            }
            ["fn" | "struct" | "enum" | "trait" | "type" | "const", name, ..] => {
                module.declared.push(name.to_owned())
            }
            ["{", ..] => depth += 1,
            ["}", ..] => {
                depth -= 1;
                inline.pop_if(|start| *start == depth);
            }
            [_, "::", ..] => read_tree(&tokens, &mut at, Vec::new(), &mut found),
            _ => {}
        }
        at += usize::from(found.is_empty());
        for (name, mut path) in found {
            path.drain(..path.iter().take(inline.len()).take_while(|word| *word == "super").count());
            module.imports.extend(is_use.then(|| (name, path.clone())));
            module.paths.push(path);
        }
    }
    module
}

/// The file that declares what a path names, through any re-exports. A path that leaves the crate has none.
fn declaring_file(files: &Crate, from: &Names, path: &[String]) -> Option<Names> {
    let Some((first, rest)) = path.split_first() else { return Some(from.clone()) };
    let (module, child) = (&files[from], [&from[..], std::slice::from_ref(first)].concat());
    let import =
        module.imports.iter().find(|(name, target)| name == first && name != "*" && target[0] != *first);
    match (first.as_str(), import) {
        ("crate", _) => declaring_file(files, &Vec::new(), rest),
        ("super", _) => declaring_file(files, &from[..from.len() - 1].to_vec(), rest),
        _ if files.contains_key(&child) => declaring_file(files, &child, rest),
        (_, Some((_, target))) => {
            let is_own = ["crate", "super"].contains(&&*target[0])
                || files.contains_key(&[&from[..], &target[..1]].concat());
            declaring_file(files, from, &[target, rest].concat()).filter(|_| is_own)
        }
        _ if module.declared.contains(first) => Some(from.clone()),
        _ => {
            let globs = module.imports.iter().filter(|(name, _)| name == "*");
            let children = globs.map(|(_, target)| [&from[..], &target[..1]].concat());
            let declares = |child: &Names| files.get(child).is_some_and(|file| file.declared.contains(first));
            // What is left was made by a macro, as a language's forms are.
            children.into_iter().find(declares).or_else(|| (!from.is_empty()).then(|| from.clone()))
        }
    }
}

/// Each import that lies on a circle.
fn circular_imports(files: &Crate) -> BTreeSet<String> {
    let imports = |from: &Names| {
        let all = files[from]
            .paths
            .iter()
            .filter_map(|path| Some((declaring_file(files, from, path)?, path.join("::"))));
        all.filter(|(file, _)| file != from).collect::<BTreeMap<Names, String>>()
    };
    let imports: BTreeMap<_, _> = files.keys().map(|file| (file, imports(file))).collect();
    let mut found = BTreeSet::new();
    for (&from, own) in &imports {
        for (to, path) in own {
            if reachable([to], |file| imports[file].keys()).contains(from) {
                found.insert(format!("{} imports {path} from {}", from.join("/"), to.join("/")));
            }
        }
    }
    found
}

fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> {
    folder.read_dir().into_iter().flatten().map(|entry| entry.unwrap().path())
}

fn read_folder(folder: &Path, module: &Names, files: &mut Crate) {
    for path in entries(folder) {
        let stem = path.file_stem().unwrap().to_string_lossy().into_owned();
        let mut own = module.clone();
        own.extend((!["mod", "lib", "main"].contains(&&*stem)).then_some(stem));
        if path.is_dir() {
            read_folder(&path, &own, files);
        } else if path.extension() == Some("rs".as_ref())
            && !(path.ends_with("main.rs") && folder.join("lib.rs").exists())
        {
            files.insert(own, read_module(&fs::read_to_string(path).unwrap()));
        }
    }
}

#[test]
fn no_files_import_each_other_in_a_circle() {
    let manifest = fs::read_to_string("Cargo.toml").unwrap();
    let members = manifest.lines().find(|line| line.starts_with("members")).unwrap();
    let mut found = Vec::new();
    for member in members.split('"').skip(1).step_by(2).chain(["."]) {
        let mut files = Crate::new();
        read_folder(&Path::new(member).join("src"), &Vec::new(), &mut files);
        assert!(files.contains_key(&Vec::new()), "{member} has no root");
        found.extend(circular_imports(&files).into_iter().map(|import| format!("{member}: {import}")));
    }
    assert!(found.is_empty(), "these import each other:\n{}", found.join("\n"));
}

#[test]
fn a_circle_is_found_through_a_re_export_or_a_parent() {
    let count = |texts: [&str; 3]| {
        let names = [vec![], vec!["a".to_owned()], vec!["b".to_owned()]];
        circular_imports(&names.into_iter().zip(texts.map(read_module)).collect()).len()
    };
    let root = "pub use a::A; pub use b::{Inner as B}; pub struct Root;";
    assert_eq!(count([root, "use crate::B;", "// use crate::A;\nconst C: &str = \"crate::A\";"]), 0);
    assert_eq!(count([root, "use crate::B;", "fn f(_: super::A) {}"]), 2);
    assert_eq!(count([root, "use super::{Root, b};", ""]), 2);
}
