# frozen_string_literal: true

require "set"

# Presence is tested at delivery, which makes `setOnline` free.
class Broker
  ClientVal = Struct.new(:id, :online)
  Client = Struct.new(:val)

  def initialize
    @by_topic = {}
    @by_client = {}.compare_by_identity
  end

  def recipients(topic) = @by_topic[topic]&.each { |client| yield client if client.val.online }
  def topics(client, &block) = @by_client[client]&.each(&block)
  def setOnline(client, online) = client.val.online = online

  def subscribe(topic, client)
    (@by_client[client] ||= Set.new) << topic if (@by_topic[topic] ||= Set.new.compare_by_identity).add?(client)
  end

  def unsubscribe(topic, client)
    clients = @by_topic[topic]
    return unless clients&.delete?(client)

    @by_topic.delete(topic) if clients.empty?
    @by_client[client].delete(topic)
  end
end
