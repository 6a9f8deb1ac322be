/** {@code Client ROWS WAY} times one of the ways in {@code lazy.rs}. */
class Client {
  static long sum;

  static void walk(Walks walks, int way, int rows) {
    switch (way) {
      case 0 -> { for (int least = 0; least < rows; least++) sum += walks.ordered(least).iterator().next(); }
      case 1 -> walks.ordered(0, value -> sum += value);
      case 2 -> { for (int value : walks.ordered(0)) sum += value; }
      case 3 -> walks.grouped(0, value -> sum += value);
      default -> { for (int value : walks.grouped(0)) sum += value; }
    }
  }

  public static void main(String[] arguments) {
    int rows = Integer.parseInt(arguments[0]), way = Integer.parseInt(arguments[1]);
    var walks = new Walks();
    for (long row = 0; row < rows; row++) walks.add(0, (int) (row * 7919 % rows));
    var clock = java.lang.management.ManagementFactory.getThreadMXBean();
    long best = Long.MAX_VALUE;
    for (int round = 0; round < 20; round++) {
      long start = clock.getCurrentThreadCpuTime();
      walk(walks, way, rows);
      best = Math.min(best, clock.getCurrentThreadCpuTime() - start);
    }
    System.out.println("{\"digest\": " + sum + ", \"ns\": " + (double) best / rows + "}");
  }
}
