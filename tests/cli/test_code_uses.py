"""Uses that are no calls with parentheses, and implementations, in each language that has them.

A comment states the answers for its line: `=> A` is a certain reference to A, `~> A` one that is not certain, and
`^> A` says that its method implements or overrides A, or with `?> A` may. A target has no other edge than those stated for it.
"""

import re
import textwrap
from collections import defaultdict

import pytest

PYTHON = {
    "press.py": """
        from typing import Protocol
        LIMIT = 3
        class Runner(Protocol):
            def run(self, sheets): ...
        class Base:
            def warm(self): pass
            @property
            def heat(self): return 1
        class Press(Base):
            def run(self, sheets): return [LIMIT for LIMIT in sheets]  # ?> Runner.run
            def warm(self): return self.heat + LIMIT  # ^> Base.warm => Base.heat => LIMIT
        class Dryer:
            def run(self, sheets): pass  # ?> Runner.run
            def fold(self, a, b): pass
        def get_db(): pass
    """,
    "shop.py": """
        from press import Press, get_db as database
        class Shop:
            def __init__(self, press: Press):  # => Press
                self.press = press
            def start(self, pool, db=Depends(database)):  # => get_db
                pool.submit(self.press.run, get_db=1)  # => Press.run
                pool.fold(1)
                pool.fold(1, 2)  # ~> Dryer.fold
    """,
}

TYPESCRIPT = {
    "store.ts": """
        export interface Sink { write(line: string): void }
        export abstract class Shape { abstract area(): number; get wide() { return true } }
        export class Disc extends Shape implements Sink {
          area() { return this.wide ? 1 : 2 }  // ^> Shape.area => Shape.wide
          write(line: string) {}  // ^> Sink.write
        }
        export const quiet: Sink = { write(line) {} };  // ^> Sink.write
        export const made = register(class extends Shape {
          area() { return 0 }  // ^> Shape.area
        });
        export function onSave() {}
        export class Mailer {}
    """,
    "globals.d.ts": "interface Settings { dark: boolean }\ndeclare function track(name: string): void;\n",
    "kit.ts": """
        import { draw } from 'library';
        const drawAll = (settings: Settings) => draw(track('all'));  // => Settings => track
        export { drawAll as draw };  // => drawAll
        export const cache = (function () {
          const measure = () => 1;
          return { size: measure() };  // => measure
        })();
    """,
    "page.ts": """
        import { draw } from './kit';
        draw({});  // => drawAll
    """,
    "app.tsx": """
        import { onSave, Mailer } from './store';
        @Module({ providers: [Mailer] })  // => Mailer
        export class App {
          constructor(private mailer: Mailer) {}  // => Mailer
          tick() {}
          render() {
            setInterval(this.tick, 1);  // => App.tick
            return <button onClick={onSave} />;  // => onSave
          }
          hide(onSave) { return { onSave, tick: 1 } }
        }
    """,
}

GO = {
    "go.mod": "module ex\n",
    "store/store.go": """
        package store
        type Saver interface {
            Save(name string) error
            Close()
        }
        type closer struct{}
        func (closer) Close() {}  // ^> Saver.Close
        type Disk struct{ closer }
        func (d *Disk) Save(path string) error { return nil }  // ^> Saver.Save
        type Draft struct{}
        func (d Draft) Save(name string) error { return nil }
        type Config struct{}
        type Options struct{ Config int }
        func Tidy() {}
    """,
    "main.go": """
        package main
        import "ex/store"
        func main(d *store.Disk, c store.Config) {  // => Config
            retry(d.Save)  // => Disk.Save ~> Saver.Save
            later(store.Tidy, store.Options{Config: 1})  // => Tidy
        }
    """,
}

JAVA = {
    "A.java": """
        interface Factory<T> { T create(T seed); }
        abstract class Base implements Factory<String> {
            void log(int level) {}
            void log(String text) {}
            private void hide() {}
        }
        class Named extends Base {
            public String create(String seed) { return seed; }  // ^> Factory.create
            void log(String text) {}  // ^> A.java:4
            void hide() {}
            int count;
            int count() { return count; }
        }
        enum Mode { FAST { int cost() { return 1; } };  // ^> Mode.cost
            int cost() { return 0; }
        }
        class Use {
            Object anonymous = new Factory<Long>() { public Long create(Long a) { return a; } };  // ^> Factory.create
            void run(Named named, Mode mode) {
                each(named::count);  // => Named.count
                switch (mode) { case FAST: }  // => FAST
                lib.start().create();
            }
        }
    """,
}

RUST = {
    "Cargo.toml": '[package]\nname = "sea"\n',
    "src/lib.rs": """
        pub trait Seek { fn seek(&self); fn rewind(&self) {} }
        pub struct Knots;
        pub struct Miles;
        impl Knots { pub fn parse(s: &str) -> Result<Knots, ()> { Ok(Knots) } pub fn double(&self) {} }
        impl Miles { pub fn parse(s: &str) {} pub fn double(&self) {} pub fn seek(&self) {} }
        impl Seek for Knots { fn seek(&self) {} }  // ^> Seek.seek
        impl Seek for u8 { fn rewind(&self) {} }  // ^> Seek.rewind
        const MAX: u8 = 1;
        fn all<S>(xs: Vec<&str>, s: S, b: Box<Miles>) -> Result<(), ()> where S: Seek {
            xs.iter().map(Knots::parse);  // => Knots.parse
            Knots::parse("")?.double();  // => Knots.parse => Knots.double
            if let Ok(k) = Knots::parse("") { k.double() }  // => Knots.parse => Knots.double
            assert!(b.double() < MAX);  // => Miles.double => MAX
            s.seek()  // => Seek.seek
        }
    """,
}

CPP = {
    "shape.h": """
        #include <vector>
        #define EXPORT_API __attribute__((used))
        struct Shape {
          enum Kind { ROUND };
          virtual int area(int scale) = 0;
          int plain();
        };
        struct Disc : Shape { int area(int scale) override; int plain(); };
        EXPORT_API int order(int a, int b);  // => EXPORT_API
    """,
    "shape.cc": """
        #include "shape.h"
        int Disc::area(int scale) { return ROUND; }  // ^> Shape.area => ROUND
        int Shape::plain() { return 0; }
        int Disc::plain() { return 1; }
        int order(int a, int b) { return a; }
        void tidy() { sort(order, &Shape::plain); }  // => order => Shape.plain
    """,
}

C = {
    "ink.h": """
        typedef enum Ink_ {
            INK_RED,
        } Ink;
        typedef struct Pen_ {
            int width;
        #define PEN_FULL 1
        } Pen;
        struct nib { int size; };
        void printflike(1, 2) say(const char *, ...);
        CHECKED SIZED(1)
        void *refill(int size);
        CHECKED
        static inline int is_dry(void) { return 1; }
    """,
    "ink.c": """
        int stock(struct Pen_ *pen) {  // => Pen_
            say("%d", PEN_FULL);  // => say => PEN_FULL
            return is_dry() + INK_RED;  // => is_dry => INK_RED
        }
        int measure(struct nib *nib) {  // => nib
            return nib->size;
        }
    """,
    "loop.c": """
        struct timer { int on_tick; };
        static int ticks;
        static void on_tick(void) { ticks++; }  // => ticks
        static void clear(void) {}
        #define RESET(t) clear()  // => clear
        static const struct ops OPS = {.tick = on_tick};  // => on_tick
        void start(struct timer *t) {  // => timer
            int ticks = t->on_tick;
            every(on_tick, ticks);  // => on_tick
        }
    """,
}

CSHARP = {
    "Door.cs": """
        interface IDoor { void Open(); }
        class CachedAttribute {}
        class Frame { public virtual void Paint() {} public void Hang() {} public int Width { get; set; } }
        class Door : Frame, IDoor {
            public void Open() {}  // ^> IDoor.Open
            public override void Paint() {}  // ^> Frame.Paint
            public new void Hang() {}
            void OnPress(object sender) {}
            [Cached]  // => CachedAttribute
            void Mount(Button button) {
                button.Click += OnPress;  // => Door.OnPress
                var frame = new Frame { Width = 2 };  // => Frame.Width
                Use(frame.Hang);  // => Frame.Hang
            }
        }
        class Bell { void OnPress(object sender) {} }
    """,
}

RUBY = {
    "app/models/lendable.rb": """
        module Lendable
          def fee = 3
          def label; end
          def due=(day); end
        end
    """,
    "app/models/book.rb": """
        class Book
          include Lendable
          before_save :stamp, if: :fresh?  # => stamp => fresh?
          def label; end  # ^> Lendable.label
          def stamp; end
          def fresh?; end
          def total(books)
            charge(fee + 1)  # => Lendable.fee
            self.due = "#{fee}"  # => Lendable.fee => due=
            books.map(&:fee)  # ~> Lendable.fee
            books.fee(1, 2)
          end
          def shadow(fee) = fee
        end
    """,
    "app/models/post.rb": """
        class Post
          scope :recent, -> { order(:day) }
        end
    """,
    "app/models/admin/post.rb": "class Admin::Post\nend\n",
    "app/models/feed.rb": """
        Net::HTTP::Post.new(1)
        Admin::Post.new  # => app/models/admin/post.rb:1
        Post.recent  # => app/models/post.rb:1 => Post.recent
    """,
    "app/views/show.html.erb": """
        <p>fee</p><%# fee %>
        <% if fee %><b><% end %>  # ~> Lendable.fee
    """,
}

SCALA = {
    "A.scala": """
        trait Priced { def price: Int }
        class Book extends Priced {
          def price: Int = 3  // ^> Priced.price
          def tax: Int = 1
          def plus(other: Int): Int = tax + other  // => Book.tax
        }
        object Shop {
          val free = new Priced { def price: Int = 0 }  // ^> Priced.price
          def total(book: Book) = book plus book.tax  // => Book.plus => Book.tax
          def other(x: Any) = x match { case tax => tax }
        }
    """,
}

KOTLIN = {
    "A.kt": """
        interface Clicks {
            fun click(times: Int)
        }
        fun tidy() {}
        class Screen : Clicks {
            override fun click(times: Int) {}  // ^> Clicks.click
            fun draw() {}
            fun show(other: Screen) {
                post(::tidy, draw = 1)  // => tidy
                post(other::draw)  // => Screen.draw
                listen(object : Clicks {
                    override fun click(times: Int) {}  // ^> Clicks.click
                })
                find().draw(1)
                find().apply { paint() }  // ~> Brush.paint
            }
        }
        class Brush {
            fun paint() {}
        }
    """,
}

SWIFT = {
    "A.swift": """
        protocol Drawable {
            func draw(scale: Int)
        }
        class View {
            func layout() {}
            func tap() {}
            var area: Int { return 1 }
        }
        class Button: View {
            override func layout() {  // ^> View.layout
                add(action: #selector(tap), size: area)  // => View.tap => View.area
            }
        }
        extension Button: Drawable {
            func draw(scale: Int) {}  // ^> Drawable.draw
        }
    """,
}

PHP = {
    "A.php": """
        <?php
        interface Sender { function send($to); }
        class Mailer implements Sender {
            const PORT = 25;
            function send($to) {}  // ^> Sender.send
            function clean($line) {}
            function all() { array_map([$this, 'clean'], [self::PORT]); }  // => Mailer.clean => PORT
        }
        class Clock {}
        function make(Clock $clock) {  // => Clock
            bind(Clock::class);  // => Clock
            return new class implements Sender { function send($to) {} };  // ^> Sender.send
        }
    """,
}

ELIXIR = {
    "a.ex": """
        defmodule Store do
          @callback put(term) :: :ok
        end
        defprotocol Size do
          def size(thing)
        end
        defimpl Size, for: List do
          def size(list), do: 1  # ^> a.ex:5
        end
        defimpl Size, for: Map do
          def size(map), do: 2  # ^> a.ex:5
        end
        defmodule Shop.Admin.Query do
          def run(x), do: x
        end
        defmodule Shop.Query do
          alias Shop.Admin.Query, as: Staff
          def run(x), do: Staff.run(x)  # => a.ex:14
          def all(x), do: Ecto.Query.run(x)
          defdelegate wipe(x), to: Disk, as: :clean  # => Disk.clean
        end
        defmodule Disk do
          @behaviour Store
          def put(x), do: Enum.map(x, &clean/1)  # ^> Store.put => Disk.clean
          def all(x), do: x |> clean  # => Disk.clean
          def clean(x), do: x
        end
    """,
}

LUA = {
    "a.lua": """
        local M = {}
        local function tidy() end
        function M.draw() end
        function M.setup(t)
          schedule(tidy, { tidy = 1 })  -- => tidy
          schedule(M.draw)  -- => M.draw
          for _, tidy in ipairs(t) do print(tidy) end
        end
    """,
}

VUE = {
    "components/rain/LevelGauge.vue": "<template><meter /></template>\n",
    "widgets/Dial.vue": "<template><b /></template>\n",
    "Profile.vue": """
        <script setup>
        import Knob from "./widgets/Dial.vue";
        function save() {}
        function title() {}
        </script>
        <template>
          <button @click="save" title="title" :class="{ title: 'save' }">save</button>  // => Profile.vue:save
          <knob-less /><Knob>{{ title() }}</Knob>  // => Dial => Profile.vue:title
          <rain-level-gauge />  // ~> LevelGauge
          <ul><li v-for="title in rows"><li />{{ title }}</li><li v-for="save in rows" />{{ save }}</ul>  // => Profile.vue:save
          {{ title() }}  // => Profile.vue:title
          <!-- <Knob @click="save" /> -->
        </template>
    """,
    "Address.vue": """
        <template><a @click.prevent="save(1)" /></template>  // => Address.vue:save
        <script>
        export default {
          methods: {
            save() {},
            submit() { this.save() },  // => Address.vue:save
          },
        };
        </script>
    """,
}

SVELTE = {
    "Row.svelte": "<li />\n",
    "List.svelte": """
        <script>
          import Row from './Row.svelte';
          function pick() {}
          function sorted() {}
          function tooltip() {}
        </script>
        {#each sorted() as item (item.id)}  // => sorted
          <Row on:click={() => pick(item)} use:tooltip />  // => Row => pick => tooltip
        {/each}
        {#each rows as pick}{pick}{/each}
        <a on:click={pick} />  // => pick
    """,
}

PROJECTS = {name.lower(): files for name, files in list(globals().items()) if name.isupper()}
MARKS = {"CALLS": "=~", "USES": "=~", "IMPLEMENTS": "^?", "OVERRIDES": "^?"}


def stated_answers(files):
    expected = defaultdict(list)
    for path, source in files.items():
        for number, line in enumerate(textwrap.dedent(source).lstrip("\n").splitlines(), 1):
            for mark, target in re.findall(r"([=~^?])> (\S+)", "".join(re.split("  (?:#|//|--) ", line)[1:])):
                expected[target].append(f"{mark} {path}:{number}")
    return {target: sorted(places) for target, places in expected.items()}


def found_for(repo, target):
    (result,) = repo.json("impact", target, "--direction", "up", "--depth", 1, "--limit", 1)["results"]
    edges = [entry["edge"] for entry in result["incoming"] if entry["edge"]["kind"] in MARKS]
    return sorted(f"{MARKS[e['kind']][not e['certain']]} {e['path']}:{e['line']}" for e in edges)


@pytest.mark.parametrize("language", PROJECTS)
def test_uses_and_implementations_bind_as_the_language_binds_them(repo, language):
    repo.write(PROJECTS[language])
    expected = stated_answers(PROJECTS[language])
    assert len(expected) >= 2
    assert {target: found_for(repo, target) for target in expected} == expected
    assert "syntax_error" not in repo.status()["warnings"]
