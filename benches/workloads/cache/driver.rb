# frozen_string_literal: true

class Driver < Workload
  MEAN_SIZE = 1024

  def plan(elements, steps)
    (5 * elements).times { steps << [scramble(skewed(4 * elements)) >> 2, MEAN_SIZE / 2 + roll(MEAN_SIZE)] }
  end

  def replay(elements, steps)
    cache = PageCache.new
    spare = elements + elements / 4
    now = 0
    steps.each do |url, size|
      now += 1 + size % 16
      if (hit = cache.find(url))
        cache.touch(hit, now)
        next answer(hit.val.size)
      end
      while spare == 0 || cache.bytes + size > elements * MEAN_SIZE
        cache.evict(cache.victim)
        spare += 1
      end
      spare -= 1
      cache.admit(PageCache::Page.new(PageCache::PageVal.new(url, size, now)))
    end
    cache
  end
end
