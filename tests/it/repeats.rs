//! A Set from outside may have repeats, and a Map a key in several pairs, of which the last counts.

use crate::support::Scratch;

const SPEC: &str = r#"Tags:
    handletype Post = { tags : Set<Int>, votes : Map<Int, Int>, rank : Int }
    extern twice(n : Int) : Map<Int, Int> = cxx : "SetOf<IntIntPair>{{ {{{n}, 1}}, {{{n}, 2}} }}"
    state posts : Set<Post>
    state nested : List<Map<Int, Set<Int>>>
    query sizes(p : Post) (len p.val.tags, len p.val.votes)
    query vote(p : Post, user : Int) p.val.votes[user]
    query has(p : Post, tag : Int) tag in p.val.tags
    query uses(tag : Int) len [1 | p <- posts, t <- p.val.tags, t == tag]
    query given(m : Map<Int, Int>) (len m, m[1])
    query made() (len twice(4), twice(4)[4])
    query inner() (len nested[0], len nested[0][1])
    op add(p : Post) posts.add(p);
    op untag(p : Post, tag : Int) p.val.tags.remove(tag);
    op cast(p : Post, user : Int) p.val.votes[user] = p.val.votes[user] + 1;
"#;

const CLIENT: &str = r#"#include <cstdio>
#include "tags.h"
int main() {
  Tags::Post post{{{1, 1, 2}, {{1, 10}, {2, 5}, {1, 20}}, 0}};
  Tags tags({}, {{{1, {7}}, {1, {8, 9, 8}}}});
  auto show = [](Tags::IntIntPair pair) { std::printf("%d %d, ", pair._0, pair._1); };
  tags.add(&post);
  show(tags.sizes(&post)), show({tags.vote(&post, 1), tags.uses(1)});
  tags.untag(&post, 1), tags.cast(&post, 1);
  show(tags.sizes(&post)), show({tags.vote(&post, 1), tags.uses(1) + tags.has(&post, 1)});
  show(tags.given({{1, 10}, {1, 20}, {1, 10}})), show(tags.made()), show(tags.inner());
}"#;

#[test]
fn repeats_count_once_in_arguments_vals_and_externs() {
    let scratch = Scratch::new();
    scratch.write("tags.ds", SPEC);
    scratch.write("client.cpp", CLIENT);
    for flags in ["", "--simple"] {
        let printed = scratch.ok(&format!(
            "passmill tags.ds {flags} --c++ tags.h && g++ -std=c++17 client.cpp -o client && ./client"
        ));
        assert_eq!(printed, "2 2, 20 1, 1 2, 21 0, 1 10, 1 2, 1 2, ");
    }
}
