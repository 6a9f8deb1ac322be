import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.util.ArrayList;
import java.util.ConcurrentModificationException;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.Optional;

/** Uses optionals, Doubles, Strings, the results of ops, and lazy answers. It needs `java -ea`. */
class Reader {
  static void refused(Class<? extends RuntimeException> kind, Runnable call) {
    try {
      call.run();
    } catch (RuntimeException error) {
      assert kind.isInstance(error) : error;
      return;
    }
    throw new AssertionError("no " + kind);
  }

  static void optionals(Probes probes) {
    assert probes.labelled().isEmpty() && probes.relabel(Optional.of("")).isEmpty();
    assert probes.relabel(Optional.of("a")).equals(Optional.of(""));

    var marks = new ArrayList<Optional<Integer>>(List.of(Optional.of(1000), Optional.empty()));
    var note = new Probes.Note(Optional.empty(), Optional.of(marks), Optional.of(false), -0.0);
    var same = new Probes.Note(Optional.empty(), Optional.of(marks), Optional.of(false), 0.0);
    marks.clear();
    note.getMarks().get().clear();
    assert note.equals(same) && note.hashCode() == same.hashCode();
    assert probes.marksOf(note).get().equals(List.of(Optional.of(1000), Optional.empty()));
    probes.note(note);
    probes.note(new Probes.Note(Optional.of(""), Optional.empty(), Optional.empty(), 1.5));
    var found = new ArrayList<Probes.Note>();
    probes.noted(Optional.empty(), found::add);
    assert found.equals(List.of(note));

    var probe = new Probes.Probe(Optional.of(0.1), Optional.of(List.of("x")));
    probes.attach(probe);
    probes.attach(new Probes.Probe(Optional.empty(), Optional.empty()));
    probe.getTags().get().clear();
    assert probe.getVal().getTags().equals(Optional.of(List.of("x")));
  }

  static void scalars(Probes probes) {
    String face = "\ud83d\ude00";
    assert probes.size("a" + face) == 2 && probes.middle(face + "a" + face + "b", 1, 3).equals("a" + face);
    assert probes.middle(face, -1, 9).equals(face) && probes.middle(face, 2, 9).isEmpty();
    assert probes.shout("AZ\u00c9@[").equals("az\u00c9@[!");
    assert probes.whole(-1.9) == -1 && probes.whole(1e300) == Long.MAX_VALUE && probes.whole(Double.NaN) == 0;

    assert probes.least().isEmpty();
    probes.read(0.3).clear();
    probes.read(0.1);
    assert probes.read(0.2).size() == 3 && probes.least().get() == 0.1;
  }

  static void walks(Probes probes) {
    Probes.Answer<Double> above = probes.above(0.1);
    assert above.stream().toList().equals(List.of(0.2, 0.3)) && above.stream().findFirst().get() == 0.2;
    assert probes.verdicts().stream().filter(Optional::isEmpty).count() == 1;

    var ended = above.iterator();
    assert ended.next() == 0.2 && ended.hasNext() && ended.hasNext() && ended.next() == 0.3 && !ended.hasNext();
    refused(NoSuchElementException.class, ended::next);
    refused(IllegalArgumentException.class, () -> probes.above(13.0).iterator());
    refused(ConcurrentModificationException.class, () -> above.forEach(reading -> probes.read(0.4)));
    assert !ended.hasNext() && above.stream().count() == 3;
  }

  public static void main(String[] arguments) throws Exception {
    var probes = new Probes();
    optionals(probes);
    scalars(probes);
    walks(probes);

    var bytes = new ByteArrayOutputStream();
    try (var out = new ObjectOutputStream(bytes)) {
      out.writeObject(probes);
    }
    var copy = (Probes) new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject();
    assert copy.labelled().get().equals("a") && copy.noted(Optional.of("")).stream().count() == 1;
    assert copy.limited(Optional.of(0.1)) == 1 && copy.limited(Optional.empty()) == 1;

    var walk = copy.above(0.0).iterator();
    copy.clear();
    refused(ConcurrentModificationException.class, walk::hasNext);
    assert copy.labelled().isEmpty();
    System.out.print("done");
  }
}
