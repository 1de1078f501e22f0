"""All the lessons: the bundled ones, then those in the folder that `EXPLORER_LESSONS` names."""

import os
import re
from dataclasses import dataclass
from pathlib import Path

from explorer.analysis.lessons.lesson import Lesson, parse_lesson
from explorer.errors import ExplorerError
from explorer.paths import FIXTURES

FOLDER_VARIABLE = "EXPLORER_LESSONS"

# A leading number only sets the order. Notepad likes to add .txt.
_FILE_NAME = re.compile(r"(?![.~])(?:(?P<number>[0-9]+)[-_ .]+)?(?P<slug>.+)\.toml(?:\.txt)?", re.IGNORECASE)


@dataclass(frozen=True)
class Course:
    lessons: dict[str, Lesson]  # by slug, in teaching order
    problems: tuple[str, ...]  # one for each file that had to be left out


def read_course() -> Course:
    """Read the files afresh, so that a teacher's edit shows at once. Theirs replaces a bundled one of its name."""
    courses = [_read_folder(FIXTURES / "lessons")]
    if folder := os.environ.get(FOLDER_VARIABLE):
        courses.append(_read_folder(Path(folder).expanduser()))
    lessons = {slug: lesson for course in courses for slug, lesson in course.lessons.items()}
    return Course(lessons, tuple(problem for course in courses for problem in course.problems))


def _read_folder(folder: Path) -> Course:
    """Messages leave out the folder's path, since visitors see them too."""
    try:
        names = [match for path in folder.iterdir() if (match := _FILE_NAME.fullmatch(path.name))]
    except OSError as error:
        return Course({}, (f"The folder in {FOLDER_VARIABLE} cannot be read: {error.strerror}. Check its path.",))
    if not names:
        return Course({}, (f"The folder in {FOLDER_VARIABLE} holds no lessons. Their names must end in .toml.",))

    lessons: dict[str, Lesson] = {}
    problems = []
    for name in sorted(names, key=lambda name: (float(name["number"] or "inf"), name[0].lower())):
        slug = name["slug"].lower()
        try:
            if slug in lessons:
                raise ExplorerError(f'Another file is also named "{slug}", apart from its number.', "Rename one.")
            lessons[slug] = parse_lesson(slug, (folder / name[0]).read_bytes())
        except ExplorerError as error:
            problems.append(f"The lesson {name[0]} is left out. {error}")
        except OSError as error:
            problems.append(f"The lesson {name[0]} cannot be read: {error.strerror}.")
    return Course(lessons, tuple(problems))
