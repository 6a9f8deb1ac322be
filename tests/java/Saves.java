import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.time.Month;
import java.util.ArrayList;
import java.util.List;

/** Its argument is how often it has run before. It needs `java -ea`. */
class Saves {
  public static void main(String[] arguments) throws Exception {
    int runs = arguments.length == 0 ? 0 : Integer.parseInt(arguments[0]);
    // Identity hashes come from a sequence, which this moves along.
    for (int i = 0; i < 100 * runs; i++) new Object().hashCode();
    var rota = runs == 0 ? new Rota() : (Rota) new ObjectInputStream(new FileInputStream("saved")).readObject();
    for (var month : Month.values()) {
      var shifts = new ArrayList<Rota.Shift>();
      rota.during(month, shifts::add);
      assert rota.times(month) == runs && rota.timesOf(List.of(month)) == runs && shifts.size() == runs;
      rota.add(month, List.of(month), new Rota.Shift(month, 8));
    }
    try (var out = new ObjectOutputStream(new FileOutputStream("saved"))) {
      out.writeObject(rota);
    }
  }
}
