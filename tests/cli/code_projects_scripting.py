"""Small projects in scripting languages that state their own answers: see test_code_languages.py."""

PYTHON = {
    "shop/__init__.py": "from .cart import Cart as Basket\n",
    "shop/base.py": """
        class Model:
            def __init__(self): pass
            def save(self): pass
            def store(self):
                self.save()  # => Model.save ~> Cart.save
        def filter(items): pass
        def timed(function): pass
    """,
    "shop/cart.py": '''
        import json
        from . import base
        from .base import Model, timed as clocked
        LIMIT = 10
        class Cart(Model):  # => Model
            """Holds items."""
            def __init__(self):
                super().__init__()  # => Model.__init__
                self.ledger = Ledger()  # => Ledger
            @clocked  # => timed
            def save(self):
                super().save()  # => Model.save
                self.ledger.dumps()  # => Ledger.dumps
                json.dumps({})
                "text".save()
                filter(None, [])
                base.filter([])  # => filter
        class Ledger:
            def dumps(self): pass
        def make() -> Cart: pass
    ''',
    "main.py": """
        import shop.cart
        from shop import Basket
        def run(anything, typed: Basket, timed):
            Basket().store()  # => Model.store
            typed.save()  # => Cart.save
            anything.save()  # ~> Cart.save ~> Model.save
            shop.cart.make().save()  # => make => Cart.save
            timed()
    """,
}

JAVASCRIPT = {
    "lib/store.js": """
        export class Store {
          constructor() { this.log = new Log(); }  // => Log
          load() { this.log.write(); }  // => Log.write
        }
        class Log { write() {} }
        export const open = (name) => new Store();  // => Store
        export default function connect() {}
    """,
    "lib/index.js": "export * from './store.js';\n",
    "lib/old.cjs": """
        function Queue() {}
        Queue.prototype.push = function () {};
        exports.drain = function () {};
    """,
    "app.jsx": """
        import dial from './lib/store';
        import { open as begin, Store } from './lib';
        import * as fs from 'fs';
        const { drain } = require('./lib/old.cjs');
        class Cached extends Store {}  // => Store
        const Panel = () => <div />;
        export function App(props) {
          begin('a');  // => open
          fs.open('a');
          dial();  // => connect
          drain();  // => drain
          props.queue.push(1);  // ~> Queue.push
          new Cached().load();  // => Store.load
          return <Panel />;  // => Panel
        }
    """,
}

TYPESCRIPT = {
    "src/db.ts": """
        export interface Source { read(id: string): string }
        export class Db implements Source {  // => Source
          read(id: string): string { return id; }
        }
        export type Id = string;
        export enum Mode { Fast }
        export namespace Util { export function trim() {} }
    """,
    "src/view.tsx": """
        import { Db, Source, Util } from '@/db';
        export class View {
          constructor(private db: Db) {}
          draw(source: Source) {
            this.db.read('a');  // => Db.read
            source.read('a');  // => Source.read ~> Db.read
            Util.trim();  // => trim
            return <b />;
          }
        }
    """,
}

RUBY = {
    "lib/shop/cart.rb": """
        module Shop
          module Audited
            def audit!; end
          end
          class Cart
            include Audited  # => Audited
            def initialize
              @ledger = Ledger.new  # => Ledger
            end
            def pay(card)
              audit!  # => audit!
              @ledger.record(1)  # => record
              card.record(2)  # ~> record
            end
          end
        end
    """,
    "lib/shop/ledger.rb": "class Ledger\n  def record(amount); end\nend\n",
    "run.rb": "cart = Shop::Cart.new\ncart.pay(1)  # => pay\n",
}

PHP = {
    "src/Mailer.php": """
        <?php
        namespace App\\Mail;
        trait Logs { function log() {} }
        class Mailer {
            use Logs;  // => Logs
            function send() { $this->log(); }  // => Logs.log
            static function make(): self { return new self(); }
        }
    """,
    "src/Job.php": """
        <?php
        namespace App\\Jobs;
        use App\\Mail\\{Mailer as Post};
        class Job {
            function __construct(private Post $post) {}
            function run($other) {
                $this->post->send();  // => send
                Post::make()->send();  // => make => send
                $other->send();  // ~> send
            }
        }
    """,
}

BASH = {
    "lib/log.sh": """
        log-line() { format "$1"; }  # => format
        format() { echo "$1"; }
        function die { log-line "$1"; }  # => log-line
    """,
    "bin/run": """
        #!/usr/bin/env bash
        source "$HERE/log.sh"
        main() {
          false || die "no"  # => die
        }
        main  # => main
    """,
}

LUA = {
    "lua/app/util/init.lua": """
        local M = {}
        local function trim(s) return s end
        function M.clean(s) return trim(s) end  -- => trim
        function M:reset() self:clear() end  -- => clear
        M.clear = function() end
        return M
    """,
    "lua/app/main.lua": """
        local util = require("app.util")
        local function run(other)
          util.clean("a")  -- => clean
          util:reset()  -- => reset
          other.clean("a")  -- ~> clean
        end
    """,
}

ELIXIR = {
    "lib/repo.ex": """
        defmodule App.Repo do
          def get(nil), do: nil
          def get(id) when id > 0, do: fetch(id)  # => fetch
          defp fetch(id), do: Enum.map(id, & &1)
        end
        defmodule App.Enum do
          def map(a), do: a
        end
    """,
    "lib/web.ex": """
        defmodule App.Web do
          alias App.Repo, as: Db
          def show(id), do: id |> Db.get() |> render()  # => get => render
          def render(item), do: App.Enum.map(item)  # => map
        end
    """,
}
