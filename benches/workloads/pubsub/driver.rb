# frozen_string_literal: true

class Driver < Workload
  def plan(elements, steps)
    topics = @topics ||= Array.new(elements / 8) { |i| "#{i.odd? ? 'room/' : 'sensors/building/'}#{i}".freeze }
    clients = elements / 4
    subscriptions = []
    (2 * elements).times do |i|
      subscriptions << [topics[skewed(topics.size)], roll(clients)]
      steps << [:subscribe, *subscriptions.last]
      next if i < elements

      steps << [:unsubscribe, *draw(subscriptions)]
      2.times { steps << [:publish, topics[skewed(topics.size)], 0] }
      steps << [i.odd? ? :presence : :list, nil, roll(clients), roll(3) == 0]
    end
  end

  def replay(elements, steps)
    clients = Array.new(elements / 4) { |i| Broker::Client.new(Broker::ClientVal.new(i, i % 3 == 0)) }
    broker = Broker.new
    steps.each do |action, topic, client, online|
      case action
      when :subscribe then broker.subscribe(topic, clients[client])
      when :unsubscribe then broker.unsubscribe(topic, clients[client])
      when :publish then broker.recipients(topic) { |to| member(to.val.id) }
      when :presence then broker.setOnline(clients[client], online)
      else broker.topics(clients[client]) { |name| member(name.size) }
      end
    end
    broker
  end
end
