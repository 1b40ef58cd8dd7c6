"""A URL leads to its route, its handler and the code that requests it."""

import re

import pytest
from code_applications import APPLICATIONS


def routes(repo):
    return [node for node in repo.json("symbol", "route:", "--limit", 1000)["results"] if node["kind"] == "Route"]


def ends(repo, target, side, kind):
    return [n["node"] for n in repo.json("neighbors", target, "--limit", 100)[side] if n["edge"]["kind"] == kind]


def handlers(repo, *urls):
    return [heading.split()[1] for heading in re.findall("^## (.*)", repo.text("read", *urls), re.M)]


@pytest.mark.parametrize("framework", APPLICATIONS)
def test_each_route_has_its_full_path_and_its_handler(repo, framework):
    files, expected = APPLICATIONS[framework]
    repo.write(files)
    assert sorted(node["name"] for node in routes(repo)) == sorted(expected)
    for route, name in expected.items():
        (handler,) = ends(repo, route, "outgoing", "HANDLES")
        assert handler["name"] == name
        assert route in [node["name"] for node in ends(repo, handler["id"], "incoming", "HANDLES")]


SHOP = {
    "server/app.js": "const users = require('./users');\nconst app = express();\napp.use('/api/users', users);\n",
    "server/users.js": """
        const router = express.Router();
        function show() {}
        function me() {}
        function drop() {}
        function file() {}
        router.get('/:id', show);
        router.get('/me', me);
        router.delete('/:id', drop);
        router.get('/:id/files/*', file);
        module.exports = router;
        """,
}


@pytest.mark.parametrize(
    ("url", "expected"),
    [
        ("GET /api/users/42", ["show"]),
        ("get /api/users/{userId}/", ["show"]),
        ("GET /api/users/[id]", ["show"]),
        ("GET /api/users/<int:id>", ["show"]),
        ("/api/users/:id", ["show", "drop"]),
        ("GET /api/users/me", ["me"]),
        ("DELETE /api/users/me", ["drop"]),
        ("DELETE https://shop.example:8443/api/users/7?hard=1#x", ["drop"]),
        ("/api/users/7/files/a/b.png", ["file"]),
        ("GET /users/me", ["me"]),
        ("GET /me", ["me"]),
        ("DELETE /:id", ["drop"]),
    ],
)
def test_a_url_is_found_in_any_spelling(repo, url, expected):
    assert handlers(repo.write(SHOP), url) == expected


def test_every_command_gives_the_handler_first(repo):
    repo.write(SHOP | {"notes.md": "# Users\nDELETE /api/users/7 deletes api users.\n"})
    url = "DELETE /api/users/7"
    assert repo.first(url) == repo.first(f"why does {url} fail?") == "server.users.drop"
    assert "features" in repo.json("search", url, "--explain")["results"][0]
    assert [node["name"] for node in repo.json("symbol", url)["results"]] == ["drop", "DELETE /api/users/:id"]
    assert repo.text("context", url).startswith("## server/users.js:4  drop  (route match)")
    assert repo.text("impact", url).startswith("## server/users.js:4  drop\n")
    assert "DELETE /api/users/:id" in repo.text("map", "server/users.js")


def test_a_changed_mount_changes_the_paths_of_other_files(repo):
    assert handlers(repo.write(SHOP), "GET /api/users/me") == ["me"]
    repo.write({"server/app.js": SHOP["server/app.js"].replace("/api/users", "/people")})
    assert "GET /people/me" in [node["name"] for node in routes(repo)]


def test_client_code_is_tied_to_the_route_that_it_requests(repo):
    clients = {
        "web/a.ts": """
            fetch(`/api/users/${id}?full=${x}`);
            fetch('/api/users/me');
            fetch(`${BASE}/api/users/${id}`, { method: 'DELETE' });
            axios.get('/api/users/' + user.id);
            api.get<User>(`/users/${id}`);
            const own = axios.create({ baseURL: '/api' });
            own.get(`/users/${id}`);
            fetch('https://elsewhere.example/users/3');
            const url = `/api/users/${id}`;
            request({ url: url, method: 'get' });
            async function drop(body: Body) { await api.delete<void>('/users/1', body); }
            """,
        "py/a.py": "requests.get(f'{host}/api/users/{id}')\nhttpx.delete('http://localhost:8000/api/users/1')\n",
        "go/a.go": 'package a\nfunc f() { http.NewRequest(http.MethodGet, fmt.Sprintf("%s/api/users/%d", h, i), nil) }',
        "rb/a_spec.rb": 'it "x" do\n  get "/api/users/#{user.id}"\nend\n',
        "php/A.php": "<?php\n$this->getJson('/api/users/' . $user->id);\n",
        "cs/A.cs": 'class A { void F() { client.GetAsync($"api/users/{id}"); } }\n',
        "java/A.java": 'interface A {\n  @GET("api/users/{id}") User one();\n}\n',
    }
    repo.write(SHOP | clients)
    assert repo.users("GET /api/users/:id", "REQUESTS") == sorted(
        ["web/a.ts:1", "web/a.ts:4", "web/a.ts:5?", "web/a.ts:7", "web/a.ts:10", "py/a.py:1", "go/a.go:2"]
        + ["rb/a_spec.rb:2", "php/A.php:2", "cs/A.cs:1", "java/A.java:2"]
    )
    assert repo.users("DELETE /api/users/:id", "REQUESTS") == ["py/a.py:2", "web/a.ts:11?", "web/a.ts:3"]
    assert [node["name"] for node in ends(repo, "go/a.go:f", "outgoing", "REQUESTS")] == ["GET /api/users/:id"]
    assert "requested by  web/a.ts:2" in repo.text("context", "GET /api/users/me")


def test_a_page_is_found_by_its_url_and_no_request_is_of_a_page(repo):
    repo.write(
        {
            "next.config.js": "",
            "app/(shop)/hats/[id]/page.tsx": "export default function Hat() { api.get(`/hats/${id}`); }\n",
            "pages/api/hats/[id].ts": "export default function serve(req, res) {}\n",
            "kit/src/routes/caps/+page.svelte": "<p>caps</p>\n",
            "kit/src/routes/caps/+page.server.ts": "export function load() {}\nexport const actions = {};\n",
            "plain/src/pages/Ties.tsx": "export default function Ties() {}\n",
        }
    )
    assert handlers(repo, "/hats/3", "/api/hats/3", "POST /caps") == ["Hat", "serve", "actions"]
    load, page = repo.json("symbol", "GET /caps")["results"]
    assert (load["name"], page["path"]) == ("load", "kit/src/routes/caps/+page.svelte")
    assert not repo.json("symbol", "/Ties")["exact"]
    assert repo.users("serve", "REQUESTS") == ["app/(shop)/hats/[id]/page.tsx:1?"]


PROTO = """
    syntax = "proto3";
    package zoo.v1;
    service PetService {
      // Makes one.
      rpc CreatePet(CreatePetRequest) returns (Pet) {
        option (google.api.http) = {
          post: "/v1/{parent=owners/*}/pets"
          additional_bindings { put: "/v1/pets:adopt" }
        };
      }
      rpc WatchPets(stream Pet) returns (stream Pet);
    }
    message Pet {
      option deprecated = true;
      string name = 1 [(rules) = { min: 1 }];
      oneof home { string cage = 2; }
      map<string, int32> tricks = 3;
      enum Mood { CALM = 0; }
    }
    """
RPCS = {
    "zoo.proto": PROTO,
    "gen/zoo_grpc.pb.go": """
        // Code generated by protoc-gen-go-grpc. DO NOT EDIT.
        package gen
        func (UnimplementedPetServiceServer) CreatePet(ctx Context, in *CreatePetRequest) {}
        func (c *petServiceClient) CreatePet(ctx Context, in *CreatePetRequest) {}
        """,
    "server/a.go": """
        package server
        func (s *Server) CreatePet(ctx Context, in *gen.CreatePetRequest) {}
        func (s *Store) CreatePet(ctx Context, pet *Pet) {}
        """,
    "watch.py": "class Watcher(zoo_pb2_grpc.PetServiceServicer):\n    def WatchPets(self, pets, context): pass\n",
    "web/a.ts": "petServiceClient.createPet({});\nclient.createPet({});\nstore.createPet({});\n",
}


def test_an_rpc_leads_to_the_server_that_people_wrote(repo):
    repo.write(RPCS)
    urls = ["POST /v1/owners/3/pets", "PUT /v1/pets:adopt", "/zoo.v1.PetService/CreatePet"]
    assert [handlers(repo, url) for url in urls] == [["Server.CreatePet"]] * 3
    assert handlers(repo, "/zoo.v1.PetService/WatchPets") == ["Watcher.WatchPets"]
    assert repo.users("Server.CreatePet", "HANDLES") == ["zoo.proto:5", "zoo.proto:7", "zoo.proto:8"]
    assert repo.users(urls[0], "REQUESTS") == ["web/a.ts:1", "web/a.ts:2?"]
    assert [node["name"] for node in ends(repo, "web/a.ts", "outgoing", "REQUESTS")] == ["CreatePet"] * 2


def test_messages_fields_and_rpcs_are_found_by_name(repo):
    repo.write(
        {"zoo.proto": PROTO.lstrip().replace("\n", "\r\n"), "bad.proto": "message A {\n int32 a = 1;\nmessage B {\n}\n"}
    )
    names = ["Pet", "Pet.name", "Pet.cage", "Pet.tricks", "Mood.CALM", "PetService.CreatePet", "WatchPets", "A", "B"]
    found = [(result["start_line"], result["end_line"]) for result in repo.json("read", *names)["results"]]
    assert found == [(13, 19), (15, 15), (16, 16), (17, 17), (18, 18), (4, 10), (11, 11), (1, 2), (3, 4)]
    assert not repo.json("symbol", "deprecated")["exact"]
    assert "POST /v1/{parent=owners/*}/pets" in repo.text("map", "zoo.proto")


@pytest.mark.parametrize("command", ["context", "search", "read", "impact"])
def test_a_route_with_no_handler_costs_only_itself(repo, command):
    repo.write(SHOP | {"config/routes.rb": 'App.routes.draw do\n  get "/lost", to: "gone#away"\nend\n'})
    said = "Could not follow GET /lost at config/routes.rb:2 to a handler (gone_controller#away)."
    assert said in repo.text(command, "/lost")
    assert "Could not follow" not in repo.text(command, "GET /api/users/me")


def test_the_reply_says_what_it_could_not_follow(repo):
    cycle = """
        const a = express.Router(), b = express.Router();
        function spin() {}
        a.use('/b', b);
        b.use('/a', a);
        b.get('/spin', spin);
        const c = express.Router();
        app.use(process.env.BASE_PATH, c);
        c.get('/far', spin);
        app.use('/old', require('./missing'));
        """
    repo.write(SHOP | {"cycle.js": cycle})
    assert re.search(r"the mount at cycle.js:\d: mounts form a cycle.*\n.*  spin", repo.text("context", "GET /spin"))
    assert "Could not follow process.env.BASE_PATH at cycle.js:7" in repo.text("context", "/far")
    assert "1 mount, the first at cycle.js:9" in repo.text("context", "/old/thing")
    assert "That path has routes only for GET, DELETE." in repo.text("impact", "POST /api/users/3")
    assert handlers(repo, "GET /api/users/me") == ["me"]


def test_a_long_chain_of_mounts_ends(repo):
    lines = [f"const r{i} = express.Router();" for i in range(500)]
    lines += [f"r{i}.use('/a', r{i + 1}); r{i}.use('/b', r{i + 1});" for i in range(499, -1, -1)]
    repo.write(SHOP | {"deep.js": "\n".join([*lines, "function end() {}", "r499.get('/end', end);"])})
    assert handlers(repo, "GET /end", "GET /api/users/me") == ["end", "me"]


def test_rails_has_optional_segments_and_formats(repo):
    routes = 'Rails.application.routes.draw do\n  get "/s/:id/(:title)" => "stories#show"\n  get "/hot" => "stories#hot"\nend\n'
    controller = "class StoriesController\n  def show; end\n  def hot; end\nend\n"
    repo.write({"config/routes.rb": routes, "app/controllers/stories_controller.rb": controller})
    repo.write({"page.js": "fetch('/hot.json');\n"})
    assert handlers(repo, "GET /s/7") == handlers(repo, "GET /s/7/a-title") == ["StoriesController.show"]
    assert handlers(repo, "GET /hot.json") == ["StoriesController.hot"]
    assert [node["path"] for node in ends(repo, "config/routes.rb:3", "incoming", "REQUESTS")] == ["page.js"]


def test_handlers_in_a_list_and_several_resources_at_once(repo):
    repo.write({"a.js": "const app = express();\nfunction pay() {}\napp.post('/pay', [guard, pay]);\n"})
    repo.write(
        {"routes/web.php": "<?php\nRoute::apiResources(['a' => AController::class, 'b' => BController::class]);\n"}
    )
    repo.write({"app/BController.php": "<?php\nclass BController { function show() {} }\n"})
    assert handlers(repo, "POST /pay") == ["pay"] and handlers(repo, "GET /b/1") == ["BController.show"]
