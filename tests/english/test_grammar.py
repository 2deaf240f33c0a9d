"""Grammar around the entity, with the real tagger and parser. The cases are model-written."""

import pytest

# The text, the words to replace, the entity, and the result.
CASES = """
A banana fell. | banana | noodles | Noodles fell.
A ripe banana fell. | banana | grapes | Ripe grapes fell.
I ate a banana. | banana | rice | I ate rice.
These noodles are delicious. | noodles | rice | This rice is delicious.
The soup tastes good and smells great. | soup | noodles | The noodles taste good and smell great.
The soup doesn't need salt. | soup | noodles | The noodles don't need salt.
There is a stain on it. | stain | crumbs | There are crumbs on it.
There's a stain here. | stain | crumbs | There are crumbs here.
I like the soup that comes with bread. | soup | noodles | I like the noodles that come with bread.
The soup and the salad were cold. | soup | rice | The rice and the salad were cold.
The dog's bowl is empty. | dog | cats | The cats' bowl is empty.
The dogs' bowls are empty. | dogs | child | The children's bowls are empty.
I liked Apple's menu. | Apple's | McDonald's | I liked McDonald's menu.
I need sunscreen. | sunscreen | umbrella | I need an umbrella.
I had a burger and it was cold. | burger | taco | I had a taco and it was cold.
School closes after storm | School | hospital | Hospital closes after storm
Service was slow. | Service | bartender | The bartender was slow.
The soup was hot and I loved it. | soup | noodles | The noodles were hot and I loved them.
The soup came late and it was cold. | soup | noodles | The noodles came late and they were cold.
The soup came late and it's cold. | soup | noodles | The noodles came late and they're cold.
The soup was good but it was raining. | soup | noodles | The noodles were good but it was raining.
The noodles came late and they were cold. | noodles | rice | The rice came late and it was cold.
My sister sold her car because she moved. | sister | uncle | My uncle sold his car because he moved.
The waiter smiled, so we tipped him. | waiter | waitress | The waitress smiled, so we tipped her.
The waiter smiled, so we tipped him. | waiter | chef | The chef smiled, so we tipped him.
We sat in my garden. | garden | the kitchen | We sat in the kitchen.
We sat in a big garden. | garden | the kitchen | We sat in the big kitchen.
We sat in the garden. | the garden | kitchen | We sat in the kitchen.
A garden needs care. | garden | the kitchen | The kitchen needs care.
We had terrible food. | food | a cheese plate | We had a terrible cheese plate.
We had awful food. | food | a cheese plate | We had an awful cheese plate.
We have no garden. | garden | a kitchen | We have no kitchen.
We sat in Ann's garden. | garden | the kitchen | We sat in Ann's kitchen.
A Paris court ruled today. | Paris | the Philippines | A Philippines court ruled today.
We flew to the Netherlands. | Netherlands | Peru | We flew to Peru.
We flew to the city. | city | Tokyo | We flew to Tokyo.
It was an old car. | old | new | It was a new car.
It was a "banana" cake. | banana | orange | It was an "orange" cake.
Take vitamin A tablets daily. | tablets | injection | Take vitamin A injections daily.
This one is bigger. | bigger | spicy | This one is spicier.
He has eaten the cake. | eaten | take | He has taken the cake.
She turned it off. | turned | plug in | She plugged it in.
She turned it off. | turned | sell | She sold it.
I liked the book, so I booked a ticket. | book | movie | I liked the movie, so I booked a ticket.
I ATE A BANANA | BANANA | apple | I ATE AN APPLE
Mayor Opens New Bridge After Long Delay | Bridge | train station | Mayor Opens New Train Station After Long Delay
Phones are cheap. | Phones | iPhone | iPhones are cheap.
The USB broke. | USB | cable | The cable broke.
The pizza <b>is</b> at #pizza, says @pizza. | pizza | soup | The soup <b>is</b> at #pizza, says @pizza.
Two pizzas arrived. | pizza | taco | Two tacos arrived.
"""


@pytest.mark.parametrize("case", CASES.strip().splitlines())
def test_grammar(exchange, case):
    text, instead_of, entity, expected = case.split(" | ")
    assert exchange(text, entity, instead_of, mask_rate=0, min_score=0)._.replaced == expected
