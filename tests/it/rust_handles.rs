//! What a Rust client can do with handles, and what it is stopped from doing.

use crate::support::Scratch;

const GARDEN: &str = "Garden:
    handletype Bed = { sun : Int, name : String }
    handletype Plant = { height : Int, note : String, bed : Bed, twin : Plant }
    handletype Tool = Int
    state plants : Set<Plant>  state tools : Set<Tool>  state waterings : Int
    query growth(sun : Int) sum [p.val.height | p <- plants, p.val.bed.val.sun == sun]
    query wear() len tools + waterings
    op plant(p : Plant) plants.add(p);
    op pull(p : Plant) plants.remove(p);
    op use(t : Tool) tools.add(t); t.val = t.val + 1; waterings = waterings + 1;
    op grow(p : Plant) p.val.height = p.val.height + 1;";

const SET_UP: &str = r#"
    pub fn panics<R>(act: impl FnOnce() -> R) -> bool {
        std::panic::catch_unwind(std::panic::AssertUnwindSafe(act)).is_err()
    }
    pub fn planted() -> (Handles, Garden, Bed, Plant) {
        let mut handles = Handles::default();
        let bed = handles.new_bed(BedVal { sun: 1, ..BedVal::default() });
        let fern = handles.new_plant(PlantVal { height: 10, bed, ..PlantVal::default() });
        handles[fern].twin = fern;
        let garden = Garden::from_state(&handles, &[fern], &[], 0);
        (handles, garden, bed, fern)
    }"#;

fn with_main(body: &str) -> Scratch {
    let scratch = Scratch::new();
    scratch.write("garden.ds", GARDEN);
    scratch.write("main.rs", format!("include!(\"garden.rs\"); {SET_UP} fn main() {{ {body} }}"));
    scratch.ok("passmill garden.ds --backend rust --output garden.rs");
    scratch
}

#[test]
fn a_freed_or_foreign_handle_stands_for_no_other() {
    let scratch = with_main(
        "let (mut handles, mut garden, bed, fern) = planted();
        handles.free_plant(fern);
        assert!(panics(|| handles.free_plant(fern)) && panics(|| handles.free_plant(Plant::NULL)));
        let oak = handles.new_plant(PlantVal { height: 500, bed, ..PlantVal::default() });
        assert!(oak != fern && panics(|| handles[fern].height) && panics(|| handles[fern].height = 1));
        assert_eq!(garden.growth(&handles, 1), 10);
        assert!(panics(|| garden.pull(&mut handles, fern)));

        let (others, _, other_bed, _) = planted();
        assert!(other_bed != bed && panics(|| handles[other_bed].sun) && panics(|| others[bed].sun));
        let mut clone = handles.clone();
        let (saw, axe) = (handles.new_tool(1), clone.new_tool(2));
        assert!(clone[oak].height == 500 && panics(|| clone[saw]) && panics(|| handles[axe]));",
    );
    scratch.ok("rustc --edition 2021 -D warnings main.rs && ./main");
}

#[test]
fn a_slot_is_used_again_until_its_generations_run_out() {
    let scratch = with_main("generated::wear_out();");
    // Only the module itself can skip two billion generations.
    let inside = "mod generated {
        pub fn wear_out() {
            let mut arena = Arena { first_generation: u32::MAX - 5, ..Arena::default() };
            let keys = [0; 5].map(|val| { let key = arena.insert(val); arena.remove(key); key });
            assert_eq!(keys.map(SlotKey::at), [1, 1, 1, 2, 2]);
            assert!(keys.iter().all(|&key| crate::panics(|| arena.slot(key).val)));
        }";
    scratch.write("garden.rs", scratch.read("garden.rs").replace("mod generated {", inside));
    scratch.ok("rustc --edition 2021 main.rs && ./main");
}

#[test]
fn a_client_writes_only_what_no_index_depends_on() {
    let scratch = with_main(
        r#"let (mut handles, mut garden, bed, fern) = planted();
        assert!(panics(|| handles[fern].height = 0) && panics(|| handles[bed].sun = 2));
        fern.note_mut(&mut handles).push_str("shy");
        *bed.name_mut(&mut handles) = "north".into();

        let moss = handles.new_plant(PlantVal::default());
        *fern.twin_mut(&mut handles) = moss;
        handles[moss] = PlantVal { height: 2, note: String::new(), bed, twin: fern };
        garden.plant(&mut handles, moss);
        garden.grow(&mut handles, moss);
        assert!(panics(|| handles[moss].height = 0));

        let hoe = handles.new_tool(0);
        garden.use_(&mut handles, hoe);
        handles[hoe] += 1;
        assert_eq!((garden.growth(&handles, 1), handles[hoe], &*handles[fern].note), (13, 2, "shy"));

        let (mut saved_handles, mut saved) = handles.clone_with(&garden);
        garden.pull(&mut handles, fern);
        saved.grow(&mut saved_handles, moss);
        assert_eq!((garden.growth(&handles, 1), saved.growth(&saved_handles, 1)), (3, 14));
        assert!(saved.wear(&saved_handles) == 2 && panics(|| saved_handles[fern].height = 0));
        std::thread::scope(|scope| drop(scope.spawn(|| garden.growth(&handles, 1))));"#,
    );
    scratch.ok("clippy-driver --edition 2024 -D warnings main.rs && ./main");
}

#[test]
fn a_structure_is_clone_unless_its_ops_write_what_its_indexes_read() {
    let scratch =
        with_main("let (mut handles, garden, _, fern) = planted(); garden.clone().pull(&mut handles, fern);");
    scratch.fails("rustc --edition 2024 --emit metadata main.rs", 1, "no method named `clone`");
    scratch.write("garden.ds", GARDEN.replace("p.val.height = p.val.height + 1", "p.val.twin = p"));
    scratch.ok("passmill garden.ds --backend rust --output garden.rs && rustc --edition 2024 --emit metadata main.rs");
}
