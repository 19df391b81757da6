"""Every route of the OpenAPI description, walked by a second user with the first user's ids.

A new route needs no line here. A new kind of id, or a new name for a string, fails until it is listed.
"""

import re

from tests.fixtures.models import asking
from tests.fixtures.things import things_of

# The kind of thing that a name stands for: a segment of a path before `{id}`, or any other parameter or field.
KINDS = {
    "agent": "agent",
    "agents": "agent",
    "checkpoint": "checkpoint",
    "runs": "run",
    "attachments": "attachment",
    "change": "change",
    "through": "message",
    "conversation": "conversation",
    "conversations": "conversation",
    "folder": "folder",
    "folder_id": "folder",
    "folders": "folder",
    "generations": "generation",
    "ids": "conversation",
    "message": "message",
    "messages": "message",
    "models": "model",
    "new": "revision",
    "note": "note",
    "old": "revision",
    "redraft": "redraft",
    "only": "trashed",
    "over": "conversation",
    "parent_id": "folder",
    "presets": "preset",
    "provider": "provider",
    "providers": "provider",
    "revision": "revision",
    "tokens": "token",
    "trash": "trashed",
    "uploads": "upload",
    "users": "user",
    "before": "message",
    "after": "message",
}
# Where a name means something else, by operation. None: it is no id there.
EXCEPTIONS = {
    ("appendMessage", "attachments"): "upload",
    ("listRevisions", "before"): "revision",
    ("search", "after"): None,
    ("getHistoryPage", "holding"): None,
    ("listChanges", "before"): "change",
    ("replace", "old"): None,
    ("replace", "new"): None,
}
# Strings that are not ids, each with a value that the routes accept.
TEXTS = dict.fromkeys(
    ["text", "title", "name", "label", "detail", "reasoning", "draft", "system_prompt", "q", "key", "link"],
    "Words",
) | {
    "role": "user",
    **dict.fromkeys(["description", "instructions", "task"], "Words"),
    **dict.fromkeys(["command", "commands"], "describe"),
    "format": "markdown",
    "line": "",
    "since": "e1",
    **dict.fromkeys(["style", "joiner", "instruction", "keywords"], "Words"),
    **dict.fromkeys(["old", "new", "replacement", "skip", "etag"], "Words"),
    "kind": "openai",
    "model": "mock",
    "password": "a long password",
    "reasoning_effort": "low",
    "url": "",
    "path": "model.gguf",
    "time_zone": "UTC",
}
# These change the second user's own sign-in, or never end.
NOT_CALLED_WITH_OWN_THINGS = {"events", "signOut"}


def slots(description, operation):
    """Each parameter and field of an operation: where it goes, its name, its schema, whether it is required."""
    for parameter in operation.get("parameters", []):
        if parameter["in"] != "header":
            yield parameter["in"], parameter["name"], parameter["schema"], parameter.get("required", False)
    if json := operation.get("requestBody", {}).get("content", {}).get("application/json"):
        body = resolved(description, json["schema"])
        for name, schema in body.get("properties", {}).items():
            yield "body", name, schema, name in body.get("required", [])


def resolved(description, schema):
    schema = schema.get("anyOf", [schema])[0]
    return (
        description["components"]["schemas"][schema["$ref"].rpartition("/")[2]]
        if "$ref" in schema
        else schema
    )


def is_free_string(schema):
    schema = schema.get("items", schema)
    return schema.get("type") == "string" and not {"enum", "const", "format"} & schema.keys()


def example(description, name, schema):
    schema = resolved(description, schema)
    if is_free_string(schema):
        return [TEXTS[name]] if "items" in schema else TEXTS[name]
    if "enum" in schema:
        return schema["enum"][0]
    if schema["type"] == "object":
        return {
            key: example(description, key, schema["properties"][key]) for key in schema.get("required", [])
        }
    if schema["type"] == "string":
        return {"date-time": "2030-01-01T00:00:00Z", "date": "2030-01-01"}[schema["format"]]
    return {"integer": 1, "number": 1, "boolean": True, "array": []}[schema["type"]]


class Route:
    def __init__(self, description, method, path, operation):
        self.description, self.method, self.path, self.name = (
            description,
            method,
            path,
            operation["operationId"],
        )
        self.slots = list(slots(description, operation))
        self.kinds = {}
        for where, name, schema, _ in self.slots:
            if where == "path" and name == "id":
                self.kinds[name] = KINDS[re.search(r"([\w-]+)/\{id\}", path)[1]]
            elif is_free_string(resolved(description, schema)):
                kind = EXCEPTIONS.get((self.name, name), KINDS.get(name))
                assert kind or name in TEXTS or (self.name, name) in EXCEPTIONS, (
                    f"Is {name} of {self.name} an id?"
                )
                if kind:
                    self.kinds[name] = kind

    def call(self, client, own, foreign=None, *names):
        """With the caller's own things, but for the named slots."""
        given = {"path": {}, "query": {}, "body": {}}
        for where, name, schema, required in self.slots:
            if name in self.kinds and (required or name in names):
                id = (foreign if name in names else own)[self.kinds[name]]
                given[where][name] = [id] if "items" in resolved(self.description, schema) else id
            elif required:
                given[where][name] = example(self.description, name, schema)
        body = given["body"] | ALSO.get(self.name, {})
        return client.request(
            self.method, self.path.format(**given["path"]), params=given["query"], json=body
        )


# What a body needs beyond its required fields, for its ids to be looked at.
ALSO = {
    "arrangeConversations": {"pinned": True},
    "generate": {"action": "retry"},
    "inspectDraftPrompt": {"action": "retry"},
}


def routes(client):
    description = client.get("/openapi.json").json()
    return [
        Route(description, method.upper(), path, operation)
        for path, methods in description["paths"].items()
        for method, operation in methods.items()
    ]


def answers(routes, client, own):
    reads = [
        route for route in routes if route.method == "GET" and route.name not in NOT_CALLED_WITH_OWN_THINGS
    ]
    return {route.name: route.call(client, own) for route in reads}


def said(answer):
    """Without the comments that keep a stream open, which come at any time."""
    return answer.content.replace(b":\n\n", b"")


def test_a_second_user_finds_none_of_the_first_users_things(server, provider):
    library = server.library
    guest = library.accounts.add_user("guest")
    library.administration.set_may_add_providers(guest, True)
    theirs = things_of(library, asking(library, provider), "Confidential words")
    own = things_of(library.acting_as(guest), asking(library.acting_as(guest), provider), "Plain words")
    first, second = server.client(), server.client(user=guest)
    all_routes = routes(first)
    before = answers(all_routes, first, theirs)
    assert "Confidential" in before["listMessages"].text
    assert {name for name, answer in before.items() if answer.status_code >= 400} == set()

    wrong = {}
    for route in all_routes:
        required = tuple(name for _, name, _, needed in route.slots if needed and name in route.kinds)
        for names in {*((name,) for name in route.kinds), required} - {()}:
            answer = route.call(second, own, theirs, *names)
            if answer.status_code != (403 if "user" in route.kinds.values() else 404):
                wrong[route.name, names] = answer.status_code, answer.text[:200]
    assert wrong == {}

    assert [
        name for name, answer in answers(all_routes, second, own).items() if "Confidential" in answer.text
    ] == []
    after = answers(all_routes, first, theirs)
    assert [name for name in before if said(before[name]) != said(after[name])] == []
