//! Takes state Lists that ops change at the front. Leaves each with a gap before its first element, so
//! that both ends cost O(1), amortized, and it is still read as one run.
//!
//! ```text
//! l.remove_front()  =>  gap += 1
//! l[i]              =>  items[gap + i]
//! ```

use passmill_framework::{List, Name, Pass, collect, fresh, rewrite};
use passmill_ir::indexed::{self, *};
use passmill_ir::{BinOp, Kind, element_type};

pub fn deques() -> Pass<Item, Item> {
    let description = "Keeps a gap before each state List that is changed at its front.";
    let summarize = |program: List<Item>| -> List<Expr> {
        let places = collect!(program, indexed { InsertFront(place, _) | DeleteFront(place) => place });
        let fields = places.into_iter().filter(|place| matches!(place.view(), StateVar(..)));
        itertools::Itertools::unique(fields).collect()
    };
    let run = |item: Item, lists: List<Expr>| {
        let deques = lists.iter().map(Deque::new);
        let own = deques.clone().find(|deque| matches!(item.view(), State(name, _) if name == deque.name));
        Ok(match own {
            Some(deque) => vec![item, state(deque.gap_name, int_type())],
            None => vec![deques.fold(item, |item, deque| deque.rewrite(item))],
        })
    };
    Pass::with_context("deques", description, summarize, run).optional()
}

#[derive(Clone, Copy)]
struct Deque {
    name: Name,
    gap_name: Name,
    items: Expr,
    gap: Expr,
    element: Type,
}

fn plus(a: Expr, b: Expr) -> Expr {
    binary(BinOp::Add, a, b)
}

fn when(op: BinOp, a: Expr, b: Expr, then: Stmt) -> Stmt {
    if_(binary(op, a, b), then, block([]))
}

impl Deque {
    fn new(items: Expr) -> Deque {
        let StateVar(name, ty) = items.view() else { unreachable!("only state is summarized") };
        let gap_name = Name::numbered(&format!("{}_gap", name.as_str()), name.serial() + 1);
        Deque { name, gap_name, items, gap: state_var(gap_name, int_type()), element: element_type(ty) }
    }

    fn rewrite(self, item: Item) -> Item {
        let Deque { items, gap, .. } = self;
        rewrite!(item, indexed {
            before StateVar(..) if this == items => self.contents(),
            before Index(list, at) if list == items => {
                // It may be a place, so the index is not named. A sum that wraps is out of range too.
                let at = walk.go(at);
                index(items, cond(binary(BinOp::Lt, at, int(0)), at, plus(gap, at)))
            }
            before Sum(rows) => match rows.view() {
                For(_, list, row) if list == items && row == one(int(1)) => Some(binary(BinOp::Sub, self.length(), gap)),
                _ => None,
            },
            before Assign(list, value) if list == items => block([assign(items, walk.go(value)), assign(gap, int(0))]),
            before Insert(list, value) if list == items => insert(items, walk.go(value)),
            before InsertFront(list, value) if list == items => self.add_front(walk.go(value)),
            before DeleteFront(list) if list == items => when(BinOp::Lt, gap, self.length(), self.remove_front()),
            before DeleteBack(list) if list == items => when(BinOp::Lt, gap, self.length(), block([this, self.close_wide_gap()])),
            before Delete(list, value) if list == items => {
                let (name, close) = (fresh("unwanted"), when(BinOp::Gt, gap, int(0), self.close_gap()));
                bind(name, walk.go(value), block([close, delete(items, var(name, self.element))]))
            }
        })
    }

    fn contents(self) -> Expr {
        slice(self.items, Some(self.gap), None)
    }

    /// The gap's and the contents'.
    fn length(self) -> Expr {
        sum(for_(fresh("element"), self.items, one(int(1))))
    }

    fn close_gap(self) -> Stmt {
        block([assign(self.items, self.contents()), assign(self.gap, int(0))])
    }

    fn close_wide_gap(self) -> Stmt {
        let remaining = binary(BinOp::Sub, self.length(), self.gap);
        when(BinOp::Gt, self.gap, plus(binary(BinOp::Div, remaining, int(2)), int(16)), self.close_gap())
    }

    fn add_front(self, value: Expr) -> Stmt {
        let Deque { items, gap, element, .. } = self;
        let (added, each) = (fresh("added"), fresh("element"));
        let widened = both(repeat(gap, one(zero(element))), for_(each, items, one(var(each, element))));
        // The new gap is well below the size at which it is closed.
        let widen = block([
            assign(gap, plus(binary(BinOp::Div, self.length(), int(4)), int(4))),
            assign(items, collect(Kind::List, widened)),
        ]);
        let add = [assign(gap, plus(gap, int(-1))), assign(index(items, gap), var(added, element))];
        bind(added, value, block([when(BinOp::Eq, gap, int(0), widen), block(add)]))
    }

    fn remove_front(self) -> Stmt {
        let Deque { items, gap, element, .. } = self;
        let is_number = matches!(element.view(), IntType | LongType | FloatType);
        block([
            if is_number { block([]) } else { assign(index(items, gap), zero(element)) },
            assign(gap, plus(gap, int(1))),
            self.close_wide_gap(),
        ])
    }
}
