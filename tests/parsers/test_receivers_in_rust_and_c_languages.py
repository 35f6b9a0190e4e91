"""From source text to the members that are offered after a dot, in Rust, C, C++ and C#."""

import pytest

from caretd.features.context.predict.prediction import Prediction
from caretd.features.context.situation import situation_at
from tests.support.workspaces import snapshot_at_cursor


def offered(fixture):
    """Only what the receiver's resolved type has: a guess from its name proves nothing."""
    snapshot, path, position = snapshot_at_cursor(fixture)
    prediction = Prediction(snapshot, situation_at(snapshot.document(path), position))
    return [
        each.symbol.name
        for each in prediction.evidence.chances
        if "resolved" in prediction.evidence.paths[each].features
    ]


RUST = """
#- Cargo.toml
[workspace]
members = ["app", "depot"]
#- depot/Cargo.toml
[package]
name = "shop-depot"
#- depot/src/lib.rs
mod disk;
pub mod errors;
pub use disk::{Disk, Page};
pub use errors as faults;
#- depot/src/errors.rs
pub type Result<T> = std::result::Result<T, Fault>;
pub struct Fault { pub code: u8 }
#- depot/src/disk.rs
use crate::errors::Result;
pub struct Page { pub number: u32 }
pub trait Flush { fn flush(&self) {} }
#[derive(Default)]
pub struct Disk;
impl Flush for Disk {}
impl Disk {
    pub fn open() -> Result<Self> { todo!() }
    pub fn page<'a>(&'a self) -> Option<&'a Page> { None }
    pub fn each<F>(&self, visit: F) where F: Fn(&Page) -> bool {}
    pub fn pages(&self) -> impl Iterator<Item = Page> {}
}
#- app/Cargo.toml
[package]
name = "app"
#- app/src/main.rs
mod shelf;
mod events;
#- app/src/events/mod.rs
use shop_depot::*;
pub enum Event { Read(u8, Page), Lost { fault: faults::Fault } }
pub fn latest() -> Event { todo!() }
#- app/src/shelf/more.rs
impl super::Shelf { pub fn dust(&self) {} }
#- app/src/shelf.rs
mod more;
use shop_depot::{Disk, Page, faults::Fault};
use crate::events::{self, Event};
use std::{collections::HashMap, sync::{Arc, Mutex}};
pub struct Shelf { a: Arc<Mutex<Disk>>, b: HashMap<String, Page>, c: Vec<Page> }
cfg_covers! {
    struct Cover(Page);
}
fn spare() -> Page { todo!() }
impl Shelf {
    fn work<'a>(&'a self, x: &'a mut Disk, y: Box<dyn shop_depot::disk::Flush>, z: Fault) {
        BODY
    }
}
"""


@pytest.mark.parametrize(
    ("body", "member"),
    [
        ("self.‸", "dust"),
        ("Self::‸", "work"),
        ("x.‸", "page"),
        ("x.‸", "flush"),
        ("y.‸", "flush"),
        ("z.‸", "code"),
        ("Disk::‸", "open"),
        ("events::‸", "latest"),
        ("crate::events::‸", "latest"),
        ("shop_depot::Disk::open()?.‸", "page"),
        ("let v = Disk::open().map_err(explain)?;\n        v.‸", "page"),
        ("let v = Arc::new(Disk::default());\n        v.‸", "page"),
        ("let v = Page { number: 1 };\n        v.‸", "number"),
        ("self.a.lock().unwrap().‸", "page"),
        ("if let Some(ref v) = x.page() {\n            v.‸\n        }", "number"),
        ("let Some(v) = self.b.get(key) else { return };\n        v.‸", "number"),
        ("for (_, v) in &self.b {\n            v.‸\n        }", "number"),
        ("for (i, v) in self.c.iter().enumerate() {\n            v.‸\n        }", "number"),
        ("for v in x.pages() {\n            v.‸\n        }", "number"),
        ("let latest = events::latest();\n        let Event::Read(_, v) = latest;\n        v.‸", "number"),
        ("let spare = spare();\n        spare.‸", "number"),
        ("match key {\n            '{' => x.‸\n            _ => {}\n        }", "page"),
        ("let v = Cover(make());\n        v.0.‸", "number"),
        ("let v: (u8, Page) = make();\n        v.1.‸", "number"),
        ("x.each(|v| v.‸);", "number"),
        ("match events::latest() {\n            Event::Read(_, v) => v.‸,\n        }", "number"),
        ("match events::latest() {\n            Event::Lost { fault: v } => v.‸,\n        }", "code"),
    ],
)
def test_rust(body, member):
    assert member in offered(RUST.replace("BODY", body))


def test_rust_sees_the_file_from_an_inline_module_and_its_parent_through_a_star():
    fixture = """
        #- src/lib.rs
        mod a;
        mod b;
        use b::Page;
        #- src/b.rs
        pub struct Page { pub number: u32 }
        #- src/a.rs
        use super::*;
        fn make() -> Page { todo!() }
        mod tests {
            use super::*;
            fn check() { make().‸ }
        }
        """
    assert offered(fixture) == ["number"]


C = """
#- include/shop/disk.h
#ifdef __cplusplus
extern "C" {
#endif
typedef struct disk_s disk_t;
typedef struct { int number; } page_t;
typedef struct shelf {
  SHELF_COMMON_FIELDS
  disk_t *disk;
  page_t pages[4];
  struct { int row; } place;
  union { page_t *spare; int none; };
  page_t *(*next)(struct shelf *self);
} shelf_t;
SHOP_API page_t *first_page(const shelf_t *shelf);
#ifdef __cplusplus
}
#endif
#- src/disk.c
struct disk_s { int descriptor; };
#- src/internal.h
#include <shop/disk.h>
#- src/main.c
#include "internal.h"
static void work(shelf_t *x, struct shelf y, void *z) {
  BODY
}
"""


@pytest.mark.parametrize(
    ("body", "member"),
    [
        ("x->‸", "pages"),
        ("y.‸", "spare"),
        ("(*x).‸", "pages"),
        ("x->disk->‸", "descriptor"),
        ("x->pages[2].‸", "number"),
        ("x->place.‸", "row"),
        ("x->next(x)->‸", "number"),
        ("first_page(x)->‸", "number"),
        ("((page_t *) z)->‸", "number"),
        ("int n, *m;\n  page_t *u, *v;\n  v->‸\n  int after = 1;", "number"),
    ],
)
def test_c(body, member):
    assert member in offered(C.replace("BODY", body))


CPP = """
#- include/shop/disk.h
namespace shop {
struct Page { int number; };
class Device { public: virtual void Flush() = 0; };
class SHOP_EXPORT Disk : public Device {
 public:
  static Disk *Open();
  const Page &operator[](int at) const;
  auto First() -> Page *;
};
template <typename T> class Holder { public: T *Get(); };
}
#- include/shop/tax.h
namespace shop::tax { int Rate(); }
#- src/shelf.h
#include "shop/disk.h"
#include "shop/tax.h"
namespace shop {
class Shelf {
  struct Slot { int row; };
  void Work(Disk &x);
  std::unique_ptr<Disk> a_ GUARDED_BY(mutex_);
  std::map<std::string, Page> b_;
  std::vector<Page *> c_;
  Holder<Page> d_;
};
}
#- src/shelf.cc
#include "shelf.h"
namespace shop {
void Shelf::Work(Disk &x) {
  BODY
}
}
"""


@pytest.mark.parametrize(
    ("body", "member"),
    [
        ("this->‸", "a_"),
        ("x.‸", "Flush"),
        ("x[0].‸", "number"),
        ("x.First()->‸", "number"),
        ("a_->‸", "First"),
        ("c_.back()->‸", "number"),
        ("d_.Get()->‸", "number"),
        ("Disk::‸", "Open"),
        ("shop::Disk::Open()->‸", "First"),
        ("tax::‸", "Rate"),
        ("shop::tax::‸", "Rate"),
        ("Slot v;\n  v.‸", "row"),
        ("Disk v(name, size);\n  v.‸", "First"),
        ("auto v = std::make_unique<Disk>();\n  v->‸", "First"),
        ("auto *v = static_cast<Page *>(data);\n  v->‸", "number"),
        ("auto *v = new Disk();\n  v->‸", "First"),
        ("for (const auto *v : c_) {\n    v->‸\n  }", "number"),
        ("for (auto &[k, v] : b_) {\n    v.‸\n  }", "number"),
        ("if (auto *v = x.First()) {\n    v->‸\n  }", "number"),
    ],
)
def test_cpp(body, member):
    assert member in offered(CPP.replace("BODY", body))


def test_cpp_offers_a_method_once_though_it_is_declared_and_defined():
    assert offered(CPP.replace("BODY", "this->‸")).count("Work") == 1


CSHARP = """
#- Depot/Disk.cs
namespace Shop.Depot
{
    public class Page { public int Number { get; set; } }
    public interface IDevice { void Flush(); }
    public delegate void Visitor(Page page);
    public partial class Disk : IDevice
    {
        public static Disk Open() => new();
        public Task<Page?> ReadAsync() => null;
        public Page this[int at] => null;
        public void Each(Action<Page> visit) { }
        public void Walk(Visitor visit) { }
    }
}
#- Depot/Disk.Repair.cs
namespace Shop.Depot;
public partial class Disk { public void Repair() { } }
public static class Extensions { public static void Eject(this IDevice device) { } }
#- Common/Clock.cs
namespace Common;
public record Clock(int Hour);
public static class Clocks { }
#- Common/Times.cs
namespace Common;
public static class Times { public static Clock Now() => null; }
#- Base.cs
namespace Shop;
public class Base { protected void Dust() { } }
#- App/Shelf.cs
using Shop.Depot;
using static Common.Times;
using Watch = Common.Clock;
namespace Shop.App;
class Shelf(Disk z) : Base
{
    readonly Dictionary<string, Page> _a = new();
    List<Page> B { get; }
    async Task Work(Disk x, Watch y, object o)
    {
        BODY
    }
}
"""


@pytest.mark.parametrize(
    ("body", "member"),
    [
        ("this.‸", "Dust"),
        ("base.‸", "Dust"),
        ("x.‸", "Repair"),
        ("x?.‸", "Flush"),
        ("x.‸", "Eject"),
        ("y.‸", "Hour"),
        ("z.‸", "Repair"),
        ("x[0].‸", "Number"),
        ("Now().‸", "Hour"),
        ("Disk.Open().‸", "Each"),
        ("_a[key].‸", "Number"),
        ("B.Where(Fits).First().‸", "Number"),
        ("var v = await x.ReadAsync().ConfigureAwait(false);\n        v.‸", "Number"),
        ("var v = new List<Page>();\n        v[0].‸", "Number"),
        ("var v = new Page { Number = 1 };\n        v.‸", "Number"),
        ("var v = o as Page;\n        v.‸", "Number"),
        ("if (o is Page v)\n        {\n            v.‸\n        }", "Number"),
        ("foreach (var v in B)\n        {\n            v.‸\n        }", "Number"),
        ("x.Each(v => v.‸);", "Number"),
        ("x.Walk(v => v.‸);", "Number"),
    ],
)
def test_csharp(body, member):
    assert member in offered(CSHARP.replace("BODY", body))
