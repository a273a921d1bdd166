"""The web fake, with invented charts from Hacker News, GitHub, Wikipedia, Reddit and YouTube."""

import json

from tests.fakes.web import FakeWeb, Reply
from tests.shared_data import SHARED

HACKER_NEWS, GITHUB, MOST_READ = "/api/v1/search", "/search/repositories", "most read"
REDDIT, REDDIT_LOGIN = "/r/popular/top", "/api/v1/access_token"
YOUTUBE, YOUTUBE_FEED = "/youtube/v3/videos", "/feeds/videos.xml"
KEYS = {
    "reddit_client_id": "app",
    "reddit_client_secret": "reddit-secret",
    "youtube_api_key": "youtube-secret",
}

TECHNOLOGY = ("vector search", "local speech models", "e-ink dashboards", "terminal charts", "offline maps")
CULTURE = ("the winter marathon", "a lighthouse film", "the chess final", "a comet", "street food")


def twenty(subjects):
    return [f"{subjects[n % len(subjects)]}, part {n + 1}" for n in range(20)]


def repository(name, description):
    url = f"https://code.example/maker/{name}"
    return {
        "full_name": f"maker/{name}",
        "html_url": url,
        "description": description,
        "stargazers_count": 420,
    }


def usual_projects(query):
    return [repository(f"toolkit-{n}", f"A general toolkit that touches on {query}") for n in range(5)]


def publish_recordings(web):
    recorded = {
        HACKER_NEWS: "hn_algolia_by_date_2",
        GITHUB: "github_search_repositories",
        REDDIT: "reddit_search",
    }
    for path, name in recorded.items():
        reply = json.loads((SHARED / "data" / "api_replies" / f"{name}.json").read_bytes())["response"]
        web.publish(path, json.dumps(reply["body"]), reply["content_type"])
    web.publish(YOUTUBE_FEED, (SHARED / "data" / "feeds" / "youtube_atom.xml").read_bytes(), "text/xml")


class FakeTrends(FakeWeb):
    def __init__(self, **options):
        super().__init__(**options)
        self.projects = usual_projects  # replace it to choose what a search of GitHub finds
        self.stories = twenty(TECHNOLOGY)

    def settings(self, **options):
        names = ("hacker_news", "github", "reddit", "reddit_login", "youtube", "youtube_api")
        return super().settings(**options) | {f"{name}_url": self.url for name in names}

    def _answer(self, request):
        if request.service.startswith("/api/rest_v1/feed/featured/"):
            request.service = MOST_READ
        reply = super()._answer(request)
        if reply.body != "Not found" or (body := self._chart(request)) is None:
            return reply
        return body if isinstance(body, Reply) else Reply(json.dumps(body), "application/json")

    def _chart(self, request):
        service, query, headers = request.service, request.params.get("q", ""), request.headers
        if service == HACKER_NEWS:
            hits = enumerate(self.stories, 1)
            return {"hits": [{"objectID": str(n), "title": title, "points": 500 - n} for n, title in hits]}
        if service == GITHUB and query.startswith("created:>"):
            rising = enumerate(twenty(TECHNOLOGY))
            return {
                "items": [
                    repository(f"rising-{n}", f"A small, fast library for {text}") for n, text in rising
                ]
            }
        if service == GITHUB:
            return {"items": self.projects(query)}
        if service == MOST_READ:
            return {"mostread": {"articles": [_page(title) for title in twenty(CULTURE)]}}
        if service == REDDIT_LOGIN:
            return (
                {"access_token": "granted"} if headers.get("authorization") == _BASIC else Reply(status=401)
            )
        if service == REDDIT:
            posts = [_post(title, adult=n == 0) for n, title in enumerate(CULTURE)]
            allowed = headers.get("authorization") == "Bearer granted"
            return {"data": {"children": posts}} if allowed else Reply(status=403)
        if service == YOUTUBE:
            video = {"id": "v1", "snippet": {"title": "Comet watch"}, "statistics": {"viewCount": "9000"}}
            return (
                {"items": [video]} if headers.get("x-goog-api-key") == "youtube-secret" else Reply(status=403)
            )
        return None


_BASIC = "Basic YXBwOnJlZGRpdC1zZWNyZXQ="


def _page(title):
    titles = {"canonical": title.replace(" ", "_"), "normalized": title}
    return {"titles": titles, "description": "Event that many people follow this week", "views": 250_000}


def _post(title, adult):
    link = f"/r/fun/comments/{len(title)}/{title.replace(' ', '_')}/"
    return {
        "data": {"title": title, "permalink": link, "subreddit": "fun", "score": 12_000, "over_18": adult}
    }
