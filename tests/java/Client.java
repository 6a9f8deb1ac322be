import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import shop.Depot;

/** Uses the class as a client of Cozy's would, from another package. It needs `java -ea`. */
class Client {
  public static void main(String[] arguments) throws Exception {
    var marks = new ArrayList<>(List.of(1f, -0f));
    var crate = new Depot.Crate(7, "tea", marks, Depot.Size.Small, 3, 4L);
    var depot = new Depot(new HashSet<>(Set.of(crate)), new HashSet<HashSet<Integer>>(), new ArrayList<>(), new ArrayList<>(), List.of());
    assert depot.has(crate).booleanValue();
    assert crate.getPlace().get_1().equals(4L) && crate.getVal().getPlace()._0 == 3;

    // Nothing that goes in or comes out is shared.
    marks.add(9f);
    Depot.Label before = crate.getLabel(), answer = depot.labelOf(crate), inVal = crate.getVal().getLabel();
    before.getMarks().clear();
    depot.mark(crate, 2f);
    for (var label : List.of(before, answer, inVal)) assert label.getMarks().size() == 2;
    assert crate.getLabel().getMarks().size() == 3;

    // Records are equal as the spec says: Bags in any order, and both zeros alike.
    var label = new Depot.Label(7, "tea", List.of(2f, 0f, 1f));
    assert label.equals(crate.getLabel()) && label.hashCode() == crate.getLabel().hashCode() && !label.equals(before);
    assert depot.labelled(label) == 1;

    depot.bundle(List.of(1, 2, 2));
    depot.bundle(Set.of(2, 1));
    var bundles = new ArrayList<HashSet<Integer>>();
    depot.allBundles(bundles::add);
    assert bundles.equals(List.of(Set.of(1, 2)));

    for (int i = 0; i < 2; i++) depot.log((short) 1000, LocalDate.of(2000, 1, 1));
    assert depot.coded((short) 1000) == 2 && depot.on(LocalDate.of(2000, 1, 1)) == 2 && depot.on(null) == 0;
    assert depot.before(new Depot.Clerk("\uffff"), new Depot.Clerk("\ud83d\ude00"));

    // A handle can stand for its record, as it is at that time. It still equals only itself.
    var seal = new Depot.Seal(5);
    Depot.Stamp five = new Depot.Stamp(5), view = seal;
    var form = new Depot.Form(seal);
    var preloaded = new Depot(Set.of(), Set.of(), List.of(), List.of(), List.of(view));
    depot.stamp(seal);
    assert depot.stamped(seal) == 1 && !seal.equals(five) && !five.equals(seal) && five.equals(seal.getVal());
    depot.dry(seal);
    assert view.getInk() == 0 && form.getStamp().equals(five) && depot.stamped(seal) == 0;
    assert depot.stamped(five) == 1 && preloaded.stamped(five) == 1;

    // A handle is still found after it has been read back, as another object.
    var bytes = new ByteArrayOutputStream();
    try (var out = new ObjectOutputStream(bytes)) {
      out.writeObject(depot);
    }
    var copy = (Depot) new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject();
    var small = new ArrayList<Depot.Crate>();
    copy.sized(Depot.Size.Small, small::add);
    assert small.size() == 1 && copy.has(small.get(0)) && !copy.has(crate);
    copy.resize(small.get(0), Depot.Size.Large);
    copy.sized(Depot.Size.Large, small::remove);
    assert small.isEmpty();

    depot.clear();
    assert !depot.has(crate) && depot.coded((short) 1000) == 0;
    System.out.print("done");
  }
}
