from tests.commands.running import pitbook

SHOW_HOME = ["shell", "-v0", "-c", "from django.conf import settings; print(settings.HOME)"]


def test_the_home_is_the_option_wherever_it_stands_else_the_variable(tmp_path):
    named, other = tmp_path.resolve() / "named", tmp_path.resolve() / "other"
    for arguments in (["--home", named, "manage", *SHOW_HOME], ["manage", *SHOW_HOME, f"--home={named}"]):
        assert pitbook(*arguments, PITBOOK_HOME=other).stdout == f"{named}\n"
    assert not other.exists()
    assert pitbook("manage", *SHOW_HOME, PITBOOK_HOME=other).stdout == f"{other}\n"


def test_help_after_a_django_command_is_that_of_the_command(tmp_path):
    assert "--fake-initial" in pitbook("manage", "migrate", "--help", "--home", tmp_path).stdout


def test_an_unknown_command_is_refused_input(tmp_path):
    done = pitbook("manage", "migrat", "--home", tmp_path)
    assert (done.returncode, "Did you mean migrate?" in done.stderr) == (2, True)
