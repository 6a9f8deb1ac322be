# frozen_string_literal: true

# Ruby has no tree, so the pages are a sorted array.
class PageCache
  PageVal = Struct.new(:url, :size, :used)
  Page = Struct.new(:val)
  attr_reader :bytes

  def initialize
    @by_url = {}
    @by_use = []
    @bytes = 0
  end

  def find(url) = @by_url[url]
  def victim = @by_use.first
  def position(used) = @by_use.bsearch_index { |page| page.val.used >= used } || @by_use.size

  def admit(page)
    @by_url[page.val.url] = page
    @by_use.insert(position(page.val.used), page)
    @bytes += page.val.size
  end

  def touch(page, now)
    unlink(page)
    page.val.used = now
    @by_use.insert(position(now), page)
  end

  def evict(page)
    @by_url.delete(page.val.url)
    unlink(page)
    @bytes -= page.val.size
  end

  def unlink(page)
    at = position(page.val.used)
    at += 1 until @by_use[at].equal?(page)
    @by_use.delete_at(at)
  end
end
