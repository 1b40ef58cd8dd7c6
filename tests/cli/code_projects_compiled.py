"""Small projects in compiled languages that state their own answers: see test_code_languages.py."""

GO = {
    "go.mod": "module example.com/app/v2\n",
    "store/store.go": """
        package store
        type Reader interface { Get() string }
        type base struct{}
        func (b *base) Close() {}
        // Store keeps things.
        type Store struct {
            base  // => base
        }
        const Size = 3
        func (s *Store) Get() string { return helper() }  // => helper
    """,
    "store/all.go": """
        package store
        type Shelf struct { stores []*Store }
        func (s *Shelf) Shut() {
            for _, each := range s.stores { each.Close() }  // => base.Close
        }
    """,
    "store/new.go": """
        package store
        func New() (*Store, error) { return &Store{}, nil }  // => store/store.go:Store
        func helper() string { return "" }
    """,
    "main.go": """
        package main
        import (
            "errors"
            "example.com/app/v2/store"
        )
        func run(r store.Reader) {
            s, _ := store.New()  // => New
            s.Get()  // => Store.Get
            s.Close()  // => base.Close
            r.Get()  // => Reader.Get ~> Store.Get
            errors.New("x")
        }
    """,
}

RUST = {
    "Cargo.toml": '[package]\nname = "my-app"\n',
    "src/lib.rs": "pub mod pool;\npub use pool::Pool;\n",
    "src/pool.rs": """
        /// Holds connections.
        #[derive(Debug)]
        pub struct Pool { size: u8 }
        pub trait Drain { fn drain(&self) {} }
        impl Pool {
            pub fn new() -> Self { Self { size: 1 } }
            pub fn take(&self) -> u8 { self.drain(); check() }  // => Drain.drain => check
        }
        impl Drain for Pool {}  // => Drain
        pub fn check() -> u8 { 0 }
        pub const MAX: u8 = 9;
    """,
    "tests/pool.rs": """
        use my_app::{pool::{self, check as verify}, Pool};
        fn works() {
            let p = Pool::new();  // => Pool.new
            assert_eq!(p.take(), verify());  // => Pool.take => check
            pool::check();  // => check
            Vec::new();
        }
    """,
}

C = {
    "include/list.h": """
        #ifndef LIST_H
        #define LIST_H
        #define LIST_MAX 8
        #define EACH(x) x
        typedef struct list {
          LIST_FIELDS
        } list_t;
        API_EXPORT int list_add(list_t *list) NONNULL_ARG(1);
        #endif
    """,
    "src/list.c": """
        #include "list.h"
        static int grow(void) { return 0; }
        int list_add(list_t *list) { return grow(); }  // => src/list.c:grow
    """,
    "src/main.c": """
        #include "list.h"
        static int grow(void) { return 1; }
        int main(void) {
          if (grow()) EACH(1);  // => src/main.c:grow => EACH
          return list_add((list_t *)LIST_MAX);  // => list_add
        }
    """,
}

C_BODIES = {
    "calls.c": """
        static int step(int by) { return by; }
        static int finish(void) { return 0; }
        struct finish { int code; };
        static const int TABLE[] = {
          WRAP(1), /* step(2) */ 3,  // => WRAP
        };
        #define WRAP(x) (x)
        int run(struct job *job) {
          const char *text = "finish() }";  // finish()
          if (step(step(1)) > '}') goto finish;  // => step => step
          each_item(job, struct finish, link) {
            job->next->step(2);
          }
        finish:
          return finish();  // => calls.c:2
        }
        int shadowed(void) {
          step_fn *step = pick();
          int (*finish)(void) = 0;
          return step(1) + finish();
        }
        int with_a_type(void) {
          struct pair { int a; } pair = {step(3)};  // => step
          return pair.a;
        }
        DEFINE_CALL(open_file, const char *, name, int, flags)
        {
          return step(flags);  // => step
        }
        int spelled_oddly(int n) {
          extern char *step(int);
          step /* by one */ (1);  // => step
          n = 1'000 * step(2);  // => step
          __extension__ step(3);  // => step
          int both[] = {n * step(4), n-->0};  // => step
          return n-->step(5);  // => step
        }
        int shadowed_after_a_comma(void) {
          step_fn other, step;
          int a = 1, (*finish)(void) = 0;
          return step(1) + finish();
        }
        int last(void) { return open_file(0, 0); }  // => open_file
    """,
}

CPP = {
    "shape.h": """
        namespace geo {
        NAMESPACE_BEGIN
        class GEO_API Shape {
         public:
          virtual int area() const;
          int scale(int by);
          int scale(int x, int y);
        };
        template <typename T>
        class Box : public Shape {  // => Shape
          int area() const override { return scale(1); }  // => shape.cc:3
        };
        int count();
        }
    """,
    "shape.cc": """
        #include "shape.h"
        int geo::Shape::area() const { return 0; }
        int geo::Shape::scale(int by) { return scale(by, by); }  // => shape.cc:4
        int geo::Shape::scale(int x, int y) { return 0; }
        namespace geo { int count() { return 0; } }
        int total(const geo::Shape *shape) {
          std::count();
          return shape->area() + geo::count();  // => Shape.area ~> Box.area => count
        }
    """,
}

JAVA = {
    "src/main/java/a/util/Text.java": """
        package a.util;
        /** Helps with text. */
        public class Text {
            public static final int WIDTH = 80;
            public static String cut(String s) { return cut(s, WIDTH); }  // => Text.java:6
            public static String cut(String s, int width) { return s.trim(); }
            public String trim() { return ""; }
        }
    """,
    "src/main/java/a/Job.java": "package a;\npublic interface Job { void run(); }\n",
    "src/test/java/a/Print.java": """
        package a;
        import static a.util.Text.cut;
        import a.util.Text;
        class Print implements Job {  // => Job
            private Text text;
            @Override
            public void run() {
                cut("a");  // => Text.java:5
                text.trim();  // => Text.trim
            }
            void start(Job job) { job.run(); }  // => Job.run ~> Print.run
        }
    """,
}

CSHARP = {
    "Store.cs": """
        namespace App.Data;
        public interface IStore { void Save(); }
        public class Store : IStore {  // => IStore
            public void Save() { Flush(1); }  // => Store.cs:7
            public static Store Open() { return null; }
            void Flush() {}
            void Flush(int times) {}
        }
    """,
    "Main.cs": """
        using App.Data;
        namespace App {
            class Program {
                IStore Backing { get; set; }
                void Run() {
                    var store = Store.Open();  // => Open
                    store.Save();  // => Store.Save
                    Backing?.Save();  // => IStore.Save ~> Store.Save
                }
            }
        }
    """,
}

KOTLIN = {
    "core/Pool.kt": """
        package app.core
        interface Source {
            fun take(): Int
        }
        class Pool(val size: Int) : Source {  // => Source
            override fun take(): Int = limit()  // => limit
        }
        fun limit() = 1
        fun Pool.drain() {}
    """,
    "Main.kt": """
        package app
        import app.core.*
        fun main(source: Source) {
            val pool = Pool(1)  // => Pool
            pool.drain()  // => drain
            source.take()  // => Source.take ~> Pool.take
        }
    """,
}

SWIFT = {
    "Sources/View.swift": """
        protocol Drawable { func draw() }
        struct View {
            let canvas: Canvas
            func show() { clear() }  // => clear
        }
        class Canvas { func fill() {} }
    """,
    "Sources/View+Draw.swift": """
        extension View: Drawable {  // => Drawable
            func clear() { canvas.fill() }  // => fill
            func draw() {}
        }
        func render(into view: View) { view.show() }  // => show
    """,
}

SCALA = {
    "Codec.scala": """
        package app.json
        trait Codec { def name: String }
        class Parser extends Codec {  // => Codec
          def parse(text: String): Int = 1
        }
        object Parser {
          def create(): Parser = new Parser()  // => Parser
        }
    """,
    "Main.scala": """
        package app
        import app.json.{Parser => Reader}
        object Main {
          def run(): Int = Reader.create().parse("")  // => create => parse
        }
    """,
}

HASKELL = {
    "src/App/Text.hs": """
        module App.Text where
        class Shown a where
          shown :: a -> String
        clean :: String -> String
        clean [] = []
        clean text = squeeze text  -- => squeeze
        squeeze = id
        pad text = text
    """,
    "Main.hs": """
        module Main where
        import qualified App.Text as T
        import App.Text (pad, Shown)
        data Row = Row
        instance Shown Row where  -- => Shown
          shown _ = pad ""  -- => pad
        label = shown Row  -- ~> Shown.shown
        run squeeze = T.clean (squeeze "")  -- => clean
    """,
}

ZIG = {
    "src/list.zig": """
        pub const List = struct {
            pub fn init() List { return .{}; }
            pub fn add(self: *List) void { self.grow(); }  // => grow
            fn grow(self: *List) void {}
        };
        pub fn limit() u8 { return 1; }
    """,
    "src/main.zig": """
        const std = @import("std");
        const lists = @import("list.zig");
        const List = @import("list.zig").List;
        pub fn main() void {
            var list = List.init();  // => init
            list.add();  // => add
            _ = lists.limit();  // => limit
            std.add();
        }
    """,
}
