"""Every route, as everybody. A route that is not in the table fails the test."""

import re
import uuid
from dataclasses import asdict

import pytest
from django.db import transaction
from django.test import Client
from django.urls import URLResolver, get_resolver

from portal.invitations import invite
from portal.models import User
from tests.support.app import SAXPY, act, api_headers, zipped
from tests.support.learning import freeze
from translations.models import BlindReview, Bundle, ModelEndpoint, ModelRun, ModelVersion, RunnerToken, Thread
from translations.roles import Role
from translations.tokens import hashed
from translations.tuning import Recipe

PUBLIC, SIGNED_IN, OWN, SERVER, RUNNER = "public", "signed in", "own", "server", "runner"
VIEWER, REVIEWER, MANAGER, ADMINISTRATOR = Role.VIEWER, Role.REVIEWER, Role.MANAGER, Role.ADMINISTRATOR
UPLOADER = "a reviewer in any team"
NEEDS = {
    PUBLIC: "sign-in sign-out set-up choose-password health oidc-start oidc_authentication_callback "
    "api:openapi-json api:api-root",
    SIGNED_IN: "projects search inbox queue start-queue queue-finished overview overview-csv findings finding runners "
    "account add-api-token own-team api:openapi-view",
    OWN: "revoke-api-token",
    UPLOADER: "upload example",
    SERVER: "models edit-model test-model remove-model "
    "server server-log create-team password-link add-runner-token revoke-runner-token",
    RUNNER: "runner-announce runner-claim runner-bundle runner-result runner-failure",
    VIEWER: "project revisions start-review review-finished take-away archive patch pairs performance performance-csv "
    "model-progress model-call review-assembly pick experiments experiment experiment-csv "
    "bundle review evidence slice similar team api:project_status api:download_archive api:download_patch "
    "api:download_dataset api:list_units api:list_decisions api:get_unit",
    REVIEWER: "upload-more upload-revision upload-port bulk-accept waive-renames retry cancel time pack upload-result "
    "accept reject undo skip hold assign comment resolve apply-similar check harness dismiss draft discard-draft "
    "ask-model cancel-run resume-run trial save-picks "
    "blind-review api:upload_revision api:upload_port api:decide api:undo",
    MANAGER: "project-settings model-settings bulk-assign guidelines start-experiment steer-experiment",
    ADMINISTRATOR: "delete-project project-role invite withdraw-invitation change-member team-log",
}
NEEDED = {name: need for need, names in NEEDS.items() for name in names.split()}
TRAINING = {
    SIGNED_IN: "training benchmark-sources",
    VIEWER: "pair-list pair corpora corpus corpus-file datasets dataset dataset-file api:download_dataset_file "
    "tuning tuning-run weights leaderboard entry",
    REVIEWER: "exclude-pair upload-corpus steer-corpus new-dataset steer-dataset",
    MANAGER: "write-corpus delete-corpus delete-dataset new-run steer-run serve delete-run adopt "
    "enter enter-outsider steer-entry delete-entry",
}
NEEDED |= {name: need for need, names in TRAINING.items() for name in names.split()}
NEEDED |= {"sign-out": SIGNED_IN, "api:openapi-json": SIGNED_IN, "api:list_projects": SIGNED_IN}
NEEDED |= {"api:upload_project": SIGNED_IN}  # the same address, whose upload goes through the same check as "upload"
# These answer 404 to those who may ask too: there is no provider here, no like unit, and nothing at the API's root.
ABSENT = {"oidc-start", "oidc_authentication_callback", "apply-similar", "api:api-root"}


def routes(resolver, prefix="", namespace=""):
    for entry in resolver.url_patterns:
        if isinstance(entry, URLResolver):
            yield from routes(entry, prefix + str(entry.pattern), entry.namespace or namespace)
        else:
            yield f"{namespace}:{entry.name}" if namespace else entry.name, f"/{prefix}{entry.pattern}"


@pytest.fixture
def people(sign_in, owner, outsider, project):
    people = {role: sign_in(role.name, "Porters", role) for role in (VIEWER, REVIEWER, MANAGER)}
    people |= {ADMINISTRATOR: owner, "outsider": outsider, "root": sign_in("root", "Operators", VIEWER)}
    User.objects.filter(username="root").update(is_superuser=True)
    for client in people.values():
        # Out of the sequences' reach, since a runner's token shares one of these ids.
        client.token = client.user.api_tokens.create(
            pk=10**6 + client.user.pk, name="t", token_hash=hashed(client.user.username)
        )
    return people | {"visitor": Client()}


@pytest.fixture
def parts(project, people, owner, scripted):
    unit = project.units.get(name="saxpy")
    act(owner, "accept", unit)
    BlindReview.objects.all().delete()
    run = ModelRun.objects.create(unit=unit, start=unit.proposal, without=[], summary="Done.")
    link = invite(team=project.team)
    dataset, made = freeze(owner, project, with_unmatched="on"), {"creator": owner.user}
    tuning = dataset.runs.create(recipe=asdict(Recipe()), **made)
    ModelVersion.objects.create(run=tuning, weights_id=dataset.snapshot_id, lineage={})
    return {
        "pair_id": unit.decision.pair.pk,
        "corpus_id": project.team.corpora.create(**made).pk,
        "dataset_id": dataset.pk,
        "file_name": "train.sft.jsonl",
        "tuning_id": tuning.pk,
        "entry_id": project.team.entries.create(target="hip", producer="rules", programs=1, **made).pk,
        "project_id": project.pk,
        "unit_id": unit.pk,
        "other_id": unit.pk,
        "decision_id": unit.decision_id,
        "thread_id": Thread.objects.create(unit=unit, line=1, last_author=owner.user).pk,
        "review_id": BlindReview.objects.create(decision=unit.decision, project=project, first_approved=True).pk,
        "bundle_id": Bundle.objects.create(project=project, blob_id=unit.file.blob_id).pk,
        "team_id": project.team_id,
        "invitation_id": project.team.invitations.get().pk,
        "user_id": people[VIEWER].user.pk,
        "token_id": RunnerToken.objects.create(pk=owner.token.pk, token_hash=hashed("runner")).pk,
        "token": link.split("/")[2],
        "run_id": run.pk,
        "experiment_id": project.experiments.create(creator=owner.user).pk,
        "table_name": "arms",
        "call_id": run.calls.create(prompt=[]).pk,
        "endpoint_id": ModelEndpoint.objects.create(url=scripted.url, model="scripted").pk,
        "lease": uuid.uuid4(),
        "proposal": unit.proposal_id,
    } | {"uidb64": "x", "job_id": 1, "format_name": "sft", "table": "projects", "target": "hip", "code": "inline-ptx"}


def may(who, need):
    if isinstance(need, Role):
        return isinstance(who, Role) and who >= need
    allowed = {
        OWN: [ADMINISTRATOR],
        SERVER: ["root"],
        RUNNER: [],
        UPLOADER: [REVIEWER, MANAGER, ADMINISTRATOR, "outsider"],
    }
    return who in allowed[need] if need in allowed else need == PUBLIC or who != "visitor"


def answers(client, name, address, proposal):
    """To each method that the route takes. Whatever a request changes is rolled back."""
    user = getattr(client, "user", None)
    headers = {"Authorization": f"Bearer {user.username}"} if user else {}
    form = {"files": zipped({"saxpy.cu": SAXPY}), "role": 1, "device": "nvidia", "name": "x"}
    decision = {"data": {"action": "accept", "proposal": proposal, "seen": 0}, "content_type": "application/json"}
    for method, body in (("get", {}), ("post", decision if name == "api:decide" else {"data": form})):
        cookies = client.cookies.output()
        with transaction.atomic():
            response = getattr(client, method)(address, headers=headers, **body)
            transaction.set_rollback(True)
        client.cookies.load(cookies.replace("Set-Cookie:", ""))
        if response.status_code != 405:
            yield response


def test_every_route_lets_in_exactly_those_that_it_should(people, parts):
    found, wrong = dict(routes(get_resolver())), []
    assert found.keys() == NEEDED.keys()
    for name, pattern in found.items():
        address = re.sub(r"<(?:\w+:)?(\w+)>", lambda part: str(parts[part[1]]), pattern)
        for who, client in people.items():
            responses = list(answers(client, name, address, parts["proposal"]))
            if name in ("api:list_projects", "api:upload_project"):
                responses = responses[:1]
            assert responses, name
            for response in responses:
                assert "default-src 'none'" in response.headers["Content-Security-Policy"]
                sent_away = name != "sign-out" and response.headers.get("Location", "").startswith("/sign-in/")
                status = 401 if sent_away else response.status_code
                if may(who, NEEDED[name]):
                    expected = {404} if name in ABSENT else {200, 201, 204, 302, 400, 409}
                elif who == "visitor" or NEEDED[name] == RUNNER:
                    expected = {302} if name == "sign-out" else {401}
                else:
                    is_stranger = isinstance(NEEDED[name], Role) and not isinstance(who, Role)
                    expected = {404} if is_stranger or NEEDED[name] == OWN else {403}
                if status not in expected:
                    wrong.append((name, who, response.request["REQUEST_METHOD"], status))
                if who == "outsider" and not response.streaming and b"saxpy" in response.content and status != 201:
                    wrong.append((name, who, "shows the project"))
    assert wrong == []


def test_a_role_in_one_project_takes_the_place_of_the_teams(sign_in, owner, teammate, project, upload):
    other, guest = upload({"k.cu": SAXPY}), sign_in("guest", "Porters", Role.NONE)
    project.units.update(assignee=teammate.user)
    for client, role in ((guest, REVIEWER), (teammate, Role.NONE), (owner, Role.NONE)):
        owner.post(f"/projects/{project.pk}/roles/{client.user.pk}/", {"role": role.value})
    statuses = [
        [client.get(each.get_absolute_url()).status_code for each in (project, other)]
        for client in (guest, teammate, owner)
    ]
    assert statuses == [[200, 404], [404, 200], [200, 200]]
    assert not project.units.exclude(assignee=None).exists()
    refused = guest.post("/api/v1/projects", {"files": zipped({"k.cu": SAXPY})}, headers=api_headers(guest))
    assert refused.status_code == 403
