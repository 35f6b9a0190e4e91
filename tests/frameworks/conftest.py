import pytest

SHOP = {
    "requirements.txt": "django==5.0\n",
    "manage.py": "import django\n",
    ".github/workflows/ci.yml": "jobs:\n  lint:\n    steps:\n      - run: ruff check .\n      - run: echo done\n",
    "site/settings.py": 'ROOT_URLCONF = "site.urls"\n',
    "site/urls.py": 'from django.urls import include, path\n\nurlpatterns = [path("shop/", include("shop.urls"))]\n',
    "shop/urls.py": """from django.urls import path
from shop import views

urlpatterns = [
    path("items/", views.items, name="items"),
    path("items/<int:pk>/", views.item, name="item"),
]
""",
    "shop/models.py": """from django.db import models


class Maker(models.Model):
    city = models.TextField()


class Item(models.Model):
    maker = models.ForeignKey(Maker, models.CASCADE)
    price = models.IntegerField()
""",
    "shop/views.py": """from django.shortcuts import render
from shop.models import Item


def items(request):
    return render(request, "shop/items.html", {"items": Item.objects.filter(maker__city="Lund")})


def item(request, pk):
    return Item.objects.get(pk=pk)
""",
    "shop/templates/shop/items.html": """{% for each in items %}
<a href="{% url 'item' each.pk %}">{{ each.maker.city }}</a>
{% endfor %}
""",
}


@pytest.fixture
def shop():
    """The files of a small Django project."""
    return dict(SHOP)
