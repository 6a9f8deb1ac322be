require "./probes"

def same(got, wanted) = got == wanted || raise("#{got.inspect}, not #{wanted.inspect}")

def refused(error)
  yield
rescue error
  nil
else
  raise "no #{error}"
end

if ARGV[0] == "load"
  probes, probe = Marshal.load(File.binread("saved"))
  same [probes.limited(2), probes.limited(nil), probes.noted(nil).count, probes.noted("").count], [1, 1, 1, 1]
  refused(FrozenError) { probes.labelled << "x" }
  refused(FrozenError) { probes.noted("").first.text << "x" }
  refused(FrozenError) { probe.val.tags << "x" }
  exit
end

probes = Probes.new
label = +"a"
same [probes.labelled, probes.relabel(label)], [nil, nil]
label << "x"
same probes.relabel("b"), "a"

marks = [2**32 + 1, nil]
probes.note(Probes::Note.new(nil, marks, false, 1))
probes.note(Probes::Note.new(+"", nil, nil, 1.5))
marks.clear
same probes.noted(nil).map(&:to_a), [[nil, [1, nil], false, 1.0]]
same probes.noted(nil).first.level.class, Float
same probes.verdicts.tally, { false => 1, nil => 1 }

tags = [+"x"]
probe = Probes::Probe.new(Probes::ProbeVal.new(2, tags))
probes.attach(probe)
probes.attach(Probes::Probe.new(Probes::ProbeVal.new(nil, nil)))
tags.first << "y"
same probe.val.tags, ["x"]
refused(FrozenError) { probe.val.tags << "x" }

same [probes.size("a😀"), probes.middle("😀a😀b", 1, 3), probes.middle("😀", 2, 9)], [2, "a😀", ""]
same probes.shout("AZÉ@["), "azÉ@[!"
same [probes.shout("a"), probes.middle("ab", 0, 1), probes.middle("ab", 3, 4)].map(&:frozen?), [true] * 3
same [-1.9, 1e300, Float::NAN].map { probes.whole(_1) }, [-1, 2**63 - 1, 0]

same probes.least, nil
refused(TypeError) { probes.read("0.3") }
probes.read(0.3).clear
probes.read(Rational(1, 10))
same [probes.read(0.2).size, probes.least], [3, 0.1]

above = probes.above(0.1)
same [above.first, above.lazy.map { _1 * 2 }.first(1), above.next, above.to_a], [0.2, [0.4], 0.2, [0.2, 0.3]]
probes.read(0.4)
refused(RuntimeError) { above.next }
refused(RuntimeError) { above.each { probes.read(0.5) } }
refused(ArgumentError) { probes.above(13).first }
File.binwrite("saved", Marshal.dump([probes, probe]))
