# Run in a project's folder. It draws config/routes.rb with Action Pack, as `rails routes` does, but boots nothing:
# whatever else the file names is a stand-in, in the development environment.
require "action_dispatch"
require "active_support/all"

class Anything
  def method_missing(*) = self
  def respond_to_missing?(name, *) = %i[call matches?].include?(name)
  def to_ary = []
  def each(*) = nil
  def to_str = "x"
  alias to_s to_str
  def self.const_missing(*) = Anything
  def self.method_missing(*) = new
  def self.new(*) = allocate
  def self.call(*) = nil
  def self.to_ary = []
  def self.matches?(*) = true
end

def Object.const_missing(*) = Anything

ROUTES = ActionDispatch::Routing::RouteSet.new
ROUTES.draw_paths << Pathname("config/routes")

module Rails
  def self.application = Anything.new.tap { |app| app.define_singleton_method(:routes) { ROUTES } }
  def self.env = ActiveSupport::EnvironmentInquirer.new("development")
  def self.method_missing(*) = Anything.new
  def self.const_missing(*) = Anything
end

class ActionDispatch::Routing::Mapper
  def mount(app, options = nil) = match((options ? options[:at] : app.values.first), to: proc {}, via: :all)
  def method_missing(*) = (yield if block_given?) # what gems add
end

load "config/routes.rb"
ROUTES.routes.each do |route|
  controller, action = route.defaults.values_at(:controller, :action)
  is_own = File.exist?("app/controllers/#{controller}_controller.rb")
  (route.verb.presence || "ANY").split("|").each { |verb| puts [verb, route.path.spec, is_own ? action : ""].join("\t") }
end
