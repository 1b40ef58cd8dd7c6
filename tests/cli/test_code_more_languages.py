"""Dart, Objective-C, R, Solidity, PowerShell and Groovy. The projects state their answers as in test_code_languages."""

import re
import textwrap
from collections import defaultdict

import pytest

DART = {
    "pubspec.yaml": "name: shop\n",
    "lib/shop.dart": "export 'src/cart.dart';\n",
    "lib/src/cart.dart": """
        abstract class Priced { int price(); }
        mixin Logging { void log(String line) {} }

        /// Holds items.
        @immutable
        class Cart extends Priced with Logging {  // => Priced => Logging
          final Map<String, List<int>> items;
          final Till? till;
          Cart(this.till) : items = {};
          factory Cart.empty() => throw '${items['}']}';
          @override
          int price() => 0;
          bool operator ==(Object other) => false;
          (int, int) span<T>({int from = 0}) {
            log(r'\\');  // => log
            till?.ring();  // => Till.ring
            return (0, 1);
          }
        }
        sealed class Till { void ring() {} }
        extension Sums on Cart { int twice() => 2; }
        enum Size { small(1), large(2); const Size(int n); }
        int checkout(Cart cart) => cart.twice();  // => twice
    """,
    "test/cart_test.dart": """
        import 'package:shop/shop.dart' as shop;
        void main() {
          test('pays', () {
            final cart = Cart.empty();  // => Cart.empty
            cart.span<int>(from: 1);  // => span
            shop.checkout(cart);  // => checkout
          });
        }
    """,
}

OBJC = {
    "Cache.h": """
        NS_ASSUME_NONNULL_BEGIN
        typedef NS_ENUM(NSInteger, Policy) { PolicyKeep };
        @protocol Store <NSObject>
        @end
        @interface Disk : NSObject
        - (void)flush;
        @end
        /// Keeps things.
        @interface Cache : NSObject <Store>  // => Store
        @property (nonatomic) Disk *disk;
        + (instancetype)shared;
        - (void)put:(id)thing forKey:(NSString *)key API_AVAILABLE(ios(13));
        @end
        NS_ASSUME_NONNULL_END
    """,
    "Cache.m": """
        #import "Cache.h"
        @implementation Disk
        - (void)flush { trim(); }  // => trim
        @end
        @implementation Cache
        + (instancetype)shared { return nil; }
        - (void)put:(id)thing forKey:(NSString *)key {
            [self.disk flush];  // => Cache.m:flush
        }
        @end
        void fill(void) {
            [[Cache shared] put:@1 forKey:@"a"];  // => Cache.m:shared => Cache.m:put
        }
    """,
    "trim.c": "void trim(void) {}\n",
    "plot.m": "function y = plot_it(x)\n  y = x';\nend\n",
}

R = {
    "R/queue.R": """
        Base <- R6Class("Base", public = list(size = function() 0))
        #' A queue.
        Queue <- R6::R6Class("Queue", inherit = Base,  # => Base
          public = list(
            push = function(x) {
              check(self$size())  # => check => size
            }
          )
        )
        check = function(n, ...) n
        print.queue <- function(x) x
    """,
    "tests/test-queue.R": """
        test_that("it pushes", {
          queue <- Queue$new()  # => Queue
          queue$push(1)  # => push
        })
    """,
}

SOLIDITY = {
    "Owned.sol": """
        pragma solidity ^0.8.0;
        interface IVault { function lock(uint256 amount) external; }
        contract Owned {
            event Moved(address to);
            modifier onlyOwner() { _; }
            function audit() internal {}
        }
    """,
    "Bank.sol": """
        import {Owned as Base, IVault} from "./Owned.sol";
        /// Holds money.
        contract Bank is Base {  // => Owned
            IVault public vault;
            function pay(address to) public onlyOwner {  // => onlyOwner
                vault.lock{value: 1}(2);  // => lock
                audit();  // => audit
                emit Moved(to);  // => Moved
            }
        }
    """,
}

POWERSHELL = {
    "Tools.psm1": """
        class Shape { [void] Draw() {} }
        class Box : Shape {  # => Shape
            [void] Fill() { $this.Draw() }  # => Draw
        }
        # Makes one.
        function script:New-Box {
            param([int]$Size)
            $box = [Box]::new()  # => Box
            $box.Fill()  # => Fill
        }
    """,
    "Tools.Tests.ps1": """
        Import-Module $PSScriptRoot\\Tools.psm1
        Describe 'boxes' {
            It 'makes one' { New-Box -Size 1 | Out-Null }  # => New-Box
        }
    """,
}

GROOVY = {
    "src/app/Job.groovy": """
        package app
        import app.util.Clock as Timer
        trait Named { String title() { 'it is ${' } }
        /** Runs. */
        class Job implements Named {  // => Named
            Timer timer
            def pattern = ~/it's {/
            def start(String name, int tries = 1) {
                timer.tick()  // => tick
                report "${name} }"  // => report
                title()  // => title
            }
            private void report(line) {}
        }
    """,
    "src/app/util/Clock.java": "package app.util;\npublic class Clock { public void tick() {} }\n",
    "test/app/JobSpec.groovy": """
        package app
        class JobSpec extends Specification {
            def "it starts"() {
                when:
                def job = new Job()  // => Job
                job.start('a')  // => start
            }
        }
    """,
}

PROJECTS = {"dart": DART, "objc": OBJC, "r": R, "solidity": SOLIDITY, "powershell": POWERSHELL, "groovy": GROOVY}


@pytest.mark.parametrize("language", PROJECTS)
def test_references_bind_as_the_language_binds_them(repo, language):
    repo.write(PROJECTS[language])
    expected = defaultdict(list)
    for path, source in PROJECTS[language].items():
        for number, line in enumerate(textwrap.dedent(source).lstrip("\n").splitlines(), 1):
            for target in re.findall(r"=> (\S+)", "".join(re.split("(?:#|//) ", line, maxsplit=1)[1:])):
                expected[target].append(f"{path}:{number}")
    assert len(expected) >= 4
    assert {target: repo.users(target) + repo.users(target, "EXTENDS") for target in expected} == expected
    assert "syntax_error" not in repo.status()["warnings"]


@pytest.mark.parametrize(
    ("language", "places"),
    [
        ("dart", {"Cart": (4, 19), "Cart.price": (11, 12), "operator ==": (13, 13), "Size.large": (22, 22)}),
        ("dart", {"pays": (3, 7), "Cart.till": (8, 8)}),
        ("objc", {"Cache": (8, 13), "Cache.put": (7, 9), "Policy": (2, 2), "Cache.disk": (10, 10)}),
        ("r", {"Queue": (2, 9), "Queue.push": (5, 7), "print.queue": (11, 11), "it pushes": (1, 4)}),
        ("solidity", {"Bank": (2, 10), "Bank.vault": (4, 4)}),
        ("powershell", {"New-Box": (5, 10), "makes one": (3, 3)}),
        ("groovy", {"Job": (4, 14), "Job.pattern": (7, 7), "it starts": (3, 7)}),
    ],
)
def test_definitions_have_their_lines(repo, language, places):
    results = repo.write(PROJECTS[language]).json("read", *places)["results"]
    assert {r["target"]: (r.get("start_line"), r.get("end_line")) for r in results} == places


@pytest.mark.parametrize("path", ["a.dart", "a.groovy"])
def test_an_open_bracket_costs_only_its_definition(repo, path):
    repo.write({path: "void broken() {\n  if (a {\n\nvoid whole() {\n}\n", "deep" + path: "class A {\n" * 5000})
    assert repo.text("read", "whole") == f"## {path}:4-5  whole\nvoid whole() {{\n}}\n"
    assert "syntax_error" in repo.status()["warnings"]
