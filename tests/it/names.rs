//! The names that a client sees, and those that generated code takes for itself.

use itertools::Itertools;
use passmill::backends::{cxx, haskell, java, llvm, ocaml, python, rpython, ruby, rust, typescript};
use passmill::framework::emit::words;

use crate::support::{Scratch, files_in, runnable_backends};

/// Each query is named after a function of some runtime, and the rest give those functions work.
#[test]
fn a_method_keeps_its_name_from_helpers_and_from_other_methods() {
    let runtimes = [
        cxx::SYNTAX,
        java::SYNTAX,
        ruby::SYNTAX,
        rpython::SYNTAX,
        python::SYNTAX,
        rust::SYNTAX,
        ocaml::SYNTAX,
        haskell::SYNTAX,
        llvm::SYNTAX,
        typescript::SYNTAX,
    ];
    let is_taken = |name: &str| {
        name.starts_with(char::is_uppercase)
            || runtimes
                .iter()
                .any(|syntax| words(syntax.reserved).contains(&name) || (syntax.is_reserved)(name))
    };
    let helpers = runtimes.iter().flat_map(|syntax| syntax.runtime.names()).filter(|name| !is_taken(name));
    let names = ["_put", "put"].into_iter().chain(helpers).unique().collect_vec();
    let queries = names.iter().zip(7000..).map(|(name, at)| format!("query {name}() {at}\n")).join("");
    let scratch = Scratch::new();
    scratch.write(
        "names.ds",
        format!(
            "Names: handletype Item = {{ size : Int }} state xs : Bag<(String, Float, Item)> {queries}
            query under(p : Int) len [x | x <- xs, x.2.val.size < p]
            query same(s : String, f : Float) [x.1 * f | x <- xs, x.0 == s, x.1 == f]
            op grow(s : String, f : Float, i : Item) i.val.size = i.val.size * 3 + 1; xs.add((s, f, i));"
        ),
    );
    let calls = names.iter().map(|name| format!("{{\"call\": \"{name}\", \"args\": []}}\n")).join("");
    scratch.write("names.jsonl", calls);
    let answers = (7000..7000 + names.len()).map(|at| format!("{at}\n")).join("");
    for (backend, _) in runnable_backends() {
        assert_eq!(
            scratch.ok(&format!("passmill run names.ds names.jsonl --backend {}", backend.name)),
            answers
        );
        scratch.ok(&format!("passmill names.ds --backend {} --output names.out", backend.name));
        let text = scratch.read("names.out");
        for (name, answer) in names.iter().zip(7000..) {
            let name = match backend.name {
                "rust" | "python" if name.contains(char::is_uppercase) => continue,
                "ll" => &format!("Names_{name}"),
                _ => *name,
            };
            let (code, answer) = (words(&text).collect_vec(), answer.to_string());
            let is_answer = |word: &&&str| word.parse().is_ok_and(|number| (7000..8000).contains(&number));
            let gives_it = |near: &[&str]| near[0] == name && near.iter().find(is_answer) == Some(&&*answer);
            assert!(code.windows(50).any(gives_it), "{}: {name}", backend.name);
        }
    }
}

#[test]
fn a_renamed_member_leaves_others_their_names() {
    let scratch = Scratch::new();
    scratch.write(
        "clash.ds",
        "Clash: type Kind = enum { Float, Size, null, null_ }  type Row = { int : Int, int_ : Int, end : Kind }
        query new(r : Row) r.int  query new_(r : Row) r.int_  query Size() Size  query __next() 1  query next() 2",
    );
    scratch.write(
        "Client.java",
        r#"class Client { public static void main(String[] arguments) {
          var row = new Clash.Row(1, 2, Clash.Kind.Float);
          var clash = new Clash();
          System.out.print(clash.new_(row) + " " + row.int_ + " " + clash.Size() + " " + Clash.Kind.null_.ordinal() + " " + clash.__next());
        } }"#,
    );
    assert_eq!(
        scratch.ok("passmill clash.ds --java Clash.java && javac *.java && java Client"),
        "2 2 Size 3 1"
    );
    scratch.write(
        "client.rb",
        "require './clash'; row = Clash::Row.new(1, 2, :Size); clash = Clash.new
        print clash.next, clash.next_, clash.__next, row.end, row.end_",
    );
    assert_eq!(scratch.ok("passmill clash.ds --ruby clash.rb && ruby -w client.rb"), "221SizeSize");
}

/// The variables that a line of Monte declares in its own block, and in the one that it opens.
fn declared(line: &str) -> [Vec<&str>; 2] {
    let unquoted = line.split('"').step_by(2).flat_map(words).collect_vec();
    let parameters = || {
        let list = line.split_once('(').map_or("", |(_, rest)| rest.split(" as ").next().unwrap());
        let named = list.split(" => ").skip(1).filter_map(|rest| words(rest).next()).collect_vec();
        if named.is_empty() { words(list).filter(|word| *word != "var").collect() } else { named }
    };
    match unquoted[..] {
        ["def", name, ..] if line.contains(&format!("def {name}(")) => [vec![name], parameters()],
        ["def" | "var" | "object", name, ..] | ["return", "object", name, ..] => [vec![name], vec![]],
        ["to" | "method", ..] => [vec![], parameters()],
        ["for", name, ..] => [vec![], vec![name]],
        _ => [vec![], vec![]],
    }
}

#[test]
fn no_variable_of_monte_hides_another() {
    let scratch = Scratch::new();
    scratch.write(
        "hiding.ds",
        "Hiding: handletype Item = Float  state slots : Set<Int>  state handle : Bag<(Item, Float)>  state traceln : Int
        query size(makeHiding : Int, Pair : Int, result : Item) len slots + makeHiding + Pair + traceln + len [h | h <- handle, h == (result, result.val)]
        op add(slots_ : Set<Int>) slots.add_all(slots_);",
    );
    let others = files_in("examples", "ds").into_iter().map(|path| path.display().to_string());
    for (spec, flags) in others.chain(["hiding.ds".to_owned()]).cartesian_product(["", "--simple"]) {
        let text = scratch.ok(&format!("passmill {spec} {flags} --backend monte --output -"));
        let mut scope = vec![(0, "traceln"), (0, "Pair")];
        for line in text.lines().filter(|line| !line.trim().is_empty() && !line.trim().starts_with('#')) {
            let depth = line.len() - line.trim_start().len();
            scope.retain(|&(own, _)| own <= depth);
            let [here, inside] = declared(line);
            for (depth, name) in here
                .into_iter()
                .map(|name| (depth, name))
                .chain(inside.into_iter().map(|name| (depth + 1, name)))
            {
                assert!(
                    name == "_" || scope.iter().all(|&(_, other)| other != name),
                    "{spec} {flags}: {line}"
                );
                scope.push((depth, name));
            }
        }
        assert!(scope.len() > 2);
    }
}
