//! Finds the members that several containers spell alike but for their types, to be written once, in a class template.
//!
//! ```text
//! class A { int f(User* key) {..} .. }   class B { int f(Group* key) {..} .. }
//!     =>   template <class Key> class Basic { int f(Key key) {..} }   class A : public Basic<User*> { .. }   ..
//! ```
//!
//! It compares text, since a type also decides how a value is passed, moved and cleared.

use std::cmp::Reverse;

use heck::{ToSnakeCase, ToUpperCamelCase};
use indexmap::IndexSet;
use itertools::Itertools;
use passmill_framework::{collect, in_parallel, origin};
use passmill_ir::low::{self, *};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use crate::emitter::{Emitter, Role};

/// Fewer bytes than this are easier to read twice.
const LEAST_SHARED: usize = 800;

/// A field or a method, as it is written.
#[derive(Clone)]
pub struct Member<'a> {
    pub name: &'a str,
    /// The same for those that do one job, such as a table's probing or one column.
    pub part: u32,
    pub is_field: bool,
    pub is_public: bool,
    pub text: String,
    /// The members of its own class that it mentions.
    pub uses: Vec<&'a str>,
}

pub struct Class<'a> {
    pub name: String,
    pub doc: Vec<&'a str>,
    pub members: Vec<Member<'a>>,
}

/// What some classes had in common.
pub struct Template<'a> {
    pub class: Class<'a>,
    pub parameters: Vec<String>,
    /// The position of each of those classes, in order, with its arguments.
    pub users: Vec<(usize, Vec<String>)>,
}

/// Takes from the classes what they have in common.
pub fn extract<'a>(e: &mut Emitter, classes: &mut [Class<'a>]) -> Vec<Template<'a>> {
    let shapes = shapes(classes, &type_names(e));
    let (mut left, mut families) = ((0..classes.len()).rev().collect_vec(), Vec::new());
    while let Some(first) = left.pop() {
        let all = classes[first].members.iter().collect_vec();
        let alike = |members: &[_], other: usize| alike(members, &all, &shapes[first], &shapes[other]);
        let others = left.iter().rev().map(|&other| (Reverse(size(&alike(&all, other))), other));
        let (mut users, mut common) = (vec![first], all.clone());
        for (_, other) in others.filter(|(shared, _)| shared.0 >= LEAST_SHARED).sorted() {
            // One more user must save more than the others lose by it.
            let fewer = alike(&common, other);
            if size(&fewer) >= LEAST_SHARED && size(&fewer) * users.len() > size(&common) * (users.len() - 1)
            {
                users.push(other);
                common = fewer;
            }
        }
        if users.len() > 1 {
            users.sort_unstable();
            left.retain(|other| !users.contains(other));
            families.push((users, common.iter().map(|member| member.name).collect_vec()));
        }
    }
    families.into_iter().map(|(users, common)| template(e, classes, &users, &common)).collect()
}

fn type_names<'a>(e: &Emitter<'a>) -> FxHashSet<&'a str> {
    let declared = e.program.items.iter().filter_map(|item| match item.view() {
        Alias(name, _) | HandleDef(name, _) | Container(name, _) => Some(e.program.name(Role::Type, name)),
        _ => None,
    });
    // Within a Native's text, as in `const int*`, a word is no type by itself.
    let natives = collect!(e.program.items, low { NativeType(text) => text.as_str() });
    let is_whole = |ty: &&str| natives.iter().all(|native| !native.contains(ty.trim_end_matches('*')));
    let built_in = ["void*", "int", "std::int64_t", "float", "double", "std::string"];
    declared.chain(built_in.into_iter().filter(is_whole)).collect()
}

/// Each word or symbol, after its position. A pointer type is one word.
fn tokens(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let is_letter = |byte: u8| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b':' | b'*' | 0x80..);
    let (bytes, mut end) = (text.as_bytes(), 0);
    std::iter::from_fn(move || {
        // The marks of origins are control characters, and so pass for spaces.
        let start = end + bytes[end..].iter().position(|&byte| byte > b' ')?;
        end = start + bytes[start..].iter().take_while(|&&byte| is_letter(byte)).count().max(1);
        Some((start, &text[start..end]))
    })
}

/// Each member that has a namesake, and a number that is the same for those that are spelled alike but for their types.
type Shapes<'a> = FxHashMap<&'a str, usize>;

fn shapes<'a>(classes: &[Class<'a>], types: &FxHashSet<&str>) -> Vec<Shapes<'a>> {
    let names = classes.iter().flat_map(|class| &class.members).map(|it| it.name);
    let repeated: FxHashSet<&str> = names.duplicates().collect();
    let is_type = |word: &str| types.contains(word) || types.contains(word.trim_end_matches('*'));
    let shape = |text: &str| {
        tokens(text).flat_map(|(_, word)| [if is_type(word) { "" } else { word }, " "]).collect::<String>()
    };
    let spelled = in_parallel(classes, |class| {
        let members = class.members.iter().filter(|member| repeated.contains(member.name));
        members.map(|member| (member.name, shape(&member.text))).collect_vec()
    });
    let mut known = IndexSet::with_hasher(FxBuildHasher);
    let mut number = |(name, shape)| (name, known.insert_full(shape).0);
    spelled.into_iter().map(|members| members.into_iter().map(&mut number).collect()).collect()
}

/// Those of some members of a class that another has too, and that mention no others. A part is not torn in two: they
/// have most of it, or none.
fn alike<'m, 'a>(
    some: &[&'m Member<'a>],
    all: &[&Member],
    own: &Shapes,
    other: &Shapes,
) -> Vec<&'m Member<'a>> {
    let is_in_both = |name| other.get(name).is_some_and(|shape| own.get(name) == Some(shape));
    let mut kept = some.iter().copied().filter(|member| is_in_both(member.name)).collect_vec();
    loop {
        let (before, names) = (kept.clone(), FxHashSet::from_iter(kept.iter().map(|member| member.name)));
        let size_of = |part, members: &[&Member]| size(members.iter().filter(|member| member.part == part));
        let is_torn = |&part: &u32| 3 * size_of(part, &before) < 2 * size_of(part, all);
        let torn = before.iter().map(|member| member.part).unique().filter(is_torn).collect_vec();
        kept.retain(|it| !torn.contains(&it.part) && it.uses.iter().all(|used| names.contains(used)));
        if kept.len() == before.len() {
            return kept;
        }
    }
}

fn size<'m>(members: impl IntoIterator<Item = &'m &'m Member<'m>>) -> usize {
    members.into_iter().map(|member| origin::unmarked(&member.text).0.len()).sum()
}

fn template<'a>(
    e: &mut Emitter,
    classes: &mut [Class<'a>],
    users: &[usize],
    common: &[&str],
) -> Template<'a> {
    let mut take = |user: usize, name: &str| {
        let members = &mut classes[user].members;
        members.remove(members.iter().position(|member| member.name == name).expect("each user has it"))
    };
    let copies = common.iter().map(|name| users.iter().map(|&user| take(user, name)).collect_vec());
    let copies = copies.collect_vec();

    // A parameter stands for each list of types, one of each user, that are at the same place and are not all one.
    let holes = in_parallel(&copies.iter().collect_vec(), |copies| holes(copies));
    let named_first = holes.iter().flatten().sorted_by_key(|hole| hole.parameter.is_none());
    let named = named_first.unique_by(|hole| &hole.types).collect_vec();
    let lists = named.iter().map(|hole| &hole.types).collect_vec();
    let name = e.locals.claim(&format!("Basic{}", noun(users.iter().map(|&user| &*classes[user].name))));
    let opened = e.locals.open();
    let parameter = |hole: &&Hole| {
        let word = hole.parameter.map(ToUpperCamelCase::to_upper_camel_case);
        let word = word.or_else(|| last_word(hole.types.iter().copied())).unwrap_or_else(|| "Element".into());
        e.locals.claim(&if e.program.has_type_or_case(&word) { word + "Type" } else { word })
    };
    let parameters = named.iter().map(parameter).collect_vec();
    e.locals.close(opened);

    let general = |(copies, holes): (&Vec<Member<'a>>, &Vec<Hole>)| {
        let mut member = Member { is_public: copies.iter().any(|copy| copy.is_public), ..copies[0].clone() };
        for hole in holes.iter().rev() {
            let at = lists.iter().position(|types| **types == hole.types).expect("each list has a parameter");
            member.text.replace_range(hole.start..hole.start + hole.types[0].len(), &parameters[at]);
        }
        member
    };
    let members = copies.iter().zip(&holes).map(general).collect();

    let mut doc = classes[users[0]].doc.clone();
    doc.retain(|line| users.iter().all(|&user| classes[user].doc.contains(line)));
    users.iter().for_each(|&user| classes[user].doc.retain(|line| !doc.contains(line)));
    let arguments = |at: usize| lists.iter().map(|types| types[at].to_owned()).collect();
    let users = users.iter().enumerate().map(|(at, &user)| (user, arguments(at))).collect();
    Template { class: Class { name, doc, members }, parameters, users }
}

/// Where the copies of a member have different types.
struct Hole<'t> {
    /// In the first copy.
    start: usize,
    types: Vec<&'t str>,
    /// The parameter that it declares, if any.
    parameter: Option<&'t str>,
}

fn holes<'t>(copies: &'t [Member]) -> Vec<Hole<'t>> {
    let all = copies.iter().map(|copy| tokens(&copy.text).collect_vec()).collect_vec();
    let words = |at: usize| all.iter().map(move |tokens| tokens[at].1);
    let hole = |at: usize| {
        let parameter = match all[0][at + 1..] {
            [(_, "&"), (_, name), (_, "," | ")"), ..] | [(_, name), (_, "," | ")"), ..] => Some(name),
            _ => None,
        };
        let parameter = parameter.filter(|name| name.starts_with(|first: char| first.is_ascii_lowercase()));
        Hole { start: all[0][at].0, types: words(at).collect(), parameter }
    };
    (0..all[0].len()).filter(|&at| !words(at).all_equal()).map(hole).collect()
}

/// What some containers all are. One that is called after its key is a table.
fn noun<'n>(names: impl Iterator<Item = &'n str> + Clone) -> String {
    let is_keyed = names.clone().any(|name| name.to_snake_case().contains("_by_"));
    last_word(names).filter(|_| !is_keyed).unwrap_or_else(|| "Table".into())
}

/// The word in which all of some names end, but for their numbers.
fn last_word<'n>(names: impl Iterator<Item = &'n str>) -> Option<String> {
    let last = |name: &str| {
        let words = name.trim_end_matches(|last: char| last.is_ascii_digit()).to_snake_case();
        words.rsplit('_').next().map(ToUpperCamelCase::to_upper_camel_case)
    };
    names.map(last).all_equal_value().ok()?
}
