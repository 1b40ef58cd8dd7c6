"""A small application for each web framework: its files, and the handler of each of its routes by full path."""

EXPRESS = (
    {
        "app.js": """
            const express = require('express');
            const users = require('./users');
            const API = '/api';
            const app = express();
            const v1 = express.Router();
            v1.use('/users', guard, users);
            v1.use('/notes', require('./notes'));
            [{ path: '/tags', route: require('./tags') }].forEach((row) => v1.use(row.path, row.route));
            app.use(API + '/v1', v1);
            app.get('env');
            """,
        "users.js": """
            const router = require('express').Router();
            function list() {}
            function show() {}
            function save() {}
            router.get('/', list);
            router.route('/:id').get(show).put(guarded(save));
            module.exports = router;
            """,
        "tags.js": "function tags() {}\nconst r = express.Router();\nr.get('/all', tags);\nmodule.exports = r;\n",
        "notes.js": """
            function drop() {}
            module.exports = function make() {
              const r = express.Router();
              r.delete('/:id', drop);
              return r;
            };
            """,
    },
    {
        "GET /api/v1/users/": "list",
        "GET /api/v1/users/:id": "show",
        "GET /api/v1/tags/all": "tags",
        "PUT /api/v1/users/:id": "save",
        "DELETE /api/v1/notes/:id": "drop",
    },
)

FASTIFY_KOA_HONO = (
    {
        "fastify.ts": """
            import cats from './cats';
            const app = Fastify();
            app.register(cats, { prefix: '/cats' });
            function bark() {}
            app.register(async (inner) => { inner.post('/bark', bark); }, { prefix: '/dogs' });
            """,
        "cats.ts": """
            function purr() {}
            export default async function cats(server) { server.route({ method: 'GET', url: '/purr', handler: purr }); }
            """,
        "koa.js": "function moo() {}\nconst cows = new Router({ prefix: '/cows' });\ncows.get('/moo', moo);\n",
        "hono.ts": """
            function hoot() {}
            const owls = new Hono().basePath('/wise').get('/hoot', hoot);
            const app = new Hono().basePath('/birds');
            app.route('/owls', owls);
            """,
    },
    {"GET /cats/purr": "purr", "POST /dogs/bark": "bark", "GET /cows/moo": "moo", "GET /birds/owls/wise/hoot": "hoot"},
)

NEST = (
    {
        "package.json": "{}",
        "src/main.ts": "async function boot() { const app = await create(); app.setGlobalPrefix('api'); }\n",
        "src/keys.ts": "export enum Key {\n  Cat = 'cats',\n}\n",
        "src/cats.controller.ts": """
            import { Key } from './keys';
            @Controller(Key.Cat)
            export class Cats {
              @Get()
              list() {}
              plain() {}
              @Post(':id/feed')
              @UseGuards(Keeper)
              feed(@Param('id') id: string) {}
            }
            """,
        "src/dogs.controller.js": "@Controller({ path: 'dogs' })\nclass Dogs {\n  @Delete(':id')\n  drop() {}\n}\n",
    },
    {"GET /api/cats": "list", "POST /api/cats/:id/feed": "feed", "DELETE /api/dogs/:id": "drop"},
)

BY_FILE = (
    {
        "next/package.json": '{"dependencies": {"next": "15"}}',
        "next/src/app/(shop)/api/carts/[id]/route.ts": "export async function GET() {}\nexport const PUT = () => {};\n",
        "next/src/app/api/auth/[...all]/route.ts": "function any() {}\nexport { any as GET, any as POST };\n",
        "kit/src/routes/(app)/feed/[[lang]]/+server.ts": "export function GET() {}\n",
        "nuxt/server/api/hats/[id].delete.ts": "function drop() {}\nexport default defineEventHandler(drop);\n",
        "nuxt/server/routes/ping/index.ts": "function ping() {}\nexport default defineEventHandler(ping);\n",
    },
    {
        "GET /api/carts/[id]": "GET",
        "PUT /api/carts/[id]": "PUT",
        "GET /api/auth/[...all]": "any",
        "POST /api/auth/[...all]": "any",
        "GET /feed/[[lang]]": "GET",
        "DELETE /api/hats/[id]": "drop",
        "ANY /ping": "ping",
    },
)

FASTAPI_FLASK = (
    {
        "settings.py": "class Settings:\n    API: str = '/api/v1'\nsettings = Settings()\n",
        "main.py": """
            import items
            from settings import settings
            from blog import bp
            app = FastAPI()
            app.include_router(items.router, prefix=settings.API)
            site = Flask(__name__)
            site.register_blueprint(bp, url_prefix='/news')
            """,
        "items.py": """
            router = APIRouter(prefix='/items')
            @router.get('')
            def index(): pass
            @mock.patch('a.b')
            def other(): pass
            """,
        "blog/__init__.py": "bp = Blueprint('blog', __name__, url_prefix='/blog')\n",
        "blog/views.py": "from . import bp\n@bp.route('/<int:id>', methods=['GET', 'POST'])\ndef post(id): pass\n",
    },
    {"GET /api/v1/items": "index", "GET /news/<int:id>": "post", "POST /news/<int:id>": "post"},
)

DJANGO = (
    {
        "site/urls.py": """
            def stats(): pass
            urlpatterns = [
                path('polls/', include('polls.urls')),
                path('staff/', include([path('stats/', stats)])),
            ]
            """,
        "polls/__init__.py": "",
        "polls/views.py": "def vote(): pass\nclass Year: pass\n",
        "polls/urls.py": """
            from . import views
            urlpatterns = [
                path('<int:id>/vote/', login_required(views.vote)),
                re_path(r'^year/(?P<y>[0-9]{4})/$', views.Year.as_view()),
            ]
            """,
    },
    {"ANY /staff/stats/": "stats", "ANY /polls/<int:id>/vote/": "vote", "ANY /polls/year/(?P<y>[0-9]{4})/": "Year"},
)

GO = (
    {
        "go.mod": "module shop\n",
        "gin.go": """
            package main
            import "shop/users"
            func main() {
                r := gin.Default()
                api := r.Group("/api")
                users.Register(api.Group("/users"))
            }
            """,
        "users/users.go": """
            package users
            func list() {}
            func Register(g *gin.RouterGroup) { g.GET("", auth, list) }
            """,
        "echo.go": """
            package main
            import "github.com/labstack/echo/v4"
            func pay() {}
            func till(e *echo.Echo) { e.Group("/till").POST("/pay", pay, auth) }
            """,
        "chi.go": """
            package main
            func ban() {}
            func edit() {}
            func admin() http.Handler {
                r := chi.NewRouter()
                r.Post("/ban", ban)
                return r
            }
            func site() {
                r := chi.NewRouter()
                r.Route("/posts", func(r chi.Router) {
                    r.Route("/{id}", func(r chi.Router) { r.With(auth).Put("/", edit) })
                })
                r.Mount("/admin", admin())
            }
            """,
        "mux.go": """
            package main
            func feed() {}
            func feeds(router *mux.Router) {
                sub := router.PathPrefix("/v2").Subrouter()
                sub.HandleFunc("/feeds/{id:[0-9]+}", feed).Methods(http.MethodGet)
            }
            """,
    },
    {
        "GET /api/users": "list",
        "POST /till/pay": "pay",
        "PUT /posts/{id}/": "edit",
        "POST /admin/ban": "ban",
        "GET /v2/feeds/{id:[0-9]+}": "feed",
    },
)

AXUM = (
    {
        "src/main.rs": """
            mod users;
            async fn health() {}
            fn app() -> Router {
                let api = Router::new().nest("/users", users::routes()).route("/health", get(health));
                Router::new().nest("/api", api.layer(log))
            }
            """,
        "src/users.rs": """
            async fn show() {}
            async fn save() {}
            pub fn routes() -> Router { Router::new().route("/{id}", get(show).put(save)) }
            """,
    },
    {"GET /api/health": "health", "GET /api/users/{id}": "show", "PUT /api/users/{id}": "save"},
)

JVM = (
    {
        "Hats.java": """
            @RestController
            @RequestMapping(Hats.BASE)
            class Hats {
                static final String BASE = "/hats";
                @GetMapping({"/{id}", "/by/{id}"})
                Hat show(long id) {}
                @RequestMapping(value = "/new", method = RequestMethod.POST)
                Hat make() {}
            }
            """,
        "Caps.java": '@Path("caps")\nclass Caps {\n  @DELETE\n  @Path("{id}")\n  void drop() {}\n}\n',
        "Ties.kt": '@RequestMapping("/ties")\nclass Ties {\n  @PutMapping("/{id}")\n  fun knot() {}\n}\n',
    },
    {
        "GET /hats/{id}": "show",
        "GET /hats/by/{id}": "show",
        "POST /hats/new": "make",
        "DELETE /caps/{id}": "drop",
        "PUT /ties/{id}": "knot",
    },
)

ASP_NET = (
    {
        "Base.cs": '[Route("api/[controller]")]\npublic class Base {}\n',
        "Hats.cs": """
            public class HatsController : Base {
                [HttpGet("{id:int}", Name = "hat")]
                public Hat Show(int id) {}
                [HttpPost]
                [Route("[action]")]
                public void Brush() {}
                [HttpDelete("/purge")]
                public void Purge() {}
            }
            """,
        "Program.cs": """
            var todos = app.MapGroup("/todos");
            todos.MapGet("/{id}", Todos.One);
            app.MapGroup("/v2").MapMore();
            static class Todos {
                public static void One() {}
                public static void Two() {}
                public static void MapMore(this RouteGroupBuilder group) { group.MapPost("/two", Two); }
            }
            """,
    },
    {
        "GET /api/Hats/{id:int}": "Show",
        "POST /api/Hats/Brush": "Brush",
        "DELETE /purge": "Purge",
        "GET /todos/{id}": "One",
        "POST /v2/two": "Two",
    },
)

RAILS = (
    {
        "config/routes.rb": """
            Rails.application.routes.draw do
              root "posts#index"
              resources :posts, only: %i[show] do
                member { post :vote }
                get :recent, on: :collection
                resources :replies, only: :create
              end
              namespace :admin do
                resource :profile, only: [:edit]
                draw :more
              end
              scope "/v1", module: :admin do
                match "list" => "posts#list", via: [:get, :post]
              end
            end
            """,
        "config/routes/more.rb": 'get "old(/:page)", to: "/posts#old"\n',
        "app/controllers/base.rb": "class Base\n  def create; end\nend\n",
        "app/controllers/replies_controller.rb": "class RepliesController < Base\nend\n",
        "app/controllers/posts_controller.rb": "class PostsController\n"
        + "".join(f"  def {name}; end\n" for name in ("index", "show", "vote", "recent", "old"))
        + "end\n",
        "app/controllers/admin/posts_controller.rb": "class Admin::PostsController\n  def list; end\nend\n",
        "app/controllers/admin/profiles_controller.rb": "class Admin::ProfilesController\n  def edit; end\nend\n",
    },
    {
        "GET /": "index",
        "GET /posts/:id": "show",
        "POST /posts/:id/vote": "vote",
        "GET /posts/recent": "recent",
        "POST /posts/:post_id/replies": "create",
        "GET /admin/profile/edit": "edit",
        "GET /admin/old(/:page)": "old",
        "GET /v1/list": "list",
        "POST /v1/list": "list",
    },
)

LARAVEL = (
    {
        "routes/api.php": """
            <?php
            use App\\Photos;
            Route::apiResource('albums.photos', Photos::class)->only(['index', 'show']);
            """,
        "routes/web.php": """
            <?php
            use App\\Photos;
            Route::middleware('auth')->prefix('my')->group(function () {
                Route::group(['prefix' => 'old'], function () { Route::post('crop', 'Photos@crop'); });
                Route::controller(Photos::class)->group(fn () => Route::put('/turn', 'turn'));
                require __DIR__.'/more.php';
            });
            """,
        "routes/more.php": "<?php\nRoute::get('zip/{id?}', [\\App\\Photos::class, 'zip'])->name('zip');\n",
        "app/Photos.php": "<?php\nnamespace App;\nclass Photos {\n"
        + "".join(f"  function {name}() {{}}\n" for name in ("index", "show", "crop", "turn", "zip"))
        + "}\n",
        "src/Blog.php": """
            <?php
            #[Route('/blog')]
            class Blog {
                #[Route('/rss', methods: ['GET'])]
                function rss() {}
            }
            """,
    },
    {
        "GET /api/albums/{album}/photos": "index",
        "GET /api/albums/{album}/photos/{photo}": "show",
        "POST /my/old/crop": "crop",
        "PUT /my/turn": "turn",
        "GET /my/zip/{id?}": "zip",
        "GET /blog/rss": "rss",
    },
)

APPLICATIONS = {
    "Express": EXPRESS,
    "Fastify, Koa and Hono": FASTIFY_KOA_HONO,
    "NestJS": NEST,
    "Next.js, SvelteKit and Nuxt": BY_FILE,
    "FastAPI and Flask": FASTAPI_FLASK,
    "Django": DJANGO,
    "Go": GO,
    "axum": AXUM,
    "Spring and JAX-RS": JVM,
    "ASP.NET": ASP_NET,
    "Rails": RAILS,
    "Laravel and Symfony": LARAVEL,
}
