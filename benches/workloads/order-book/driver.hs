import Control.Monad (forM, forM_)
import Data.Int (Int32)
import OrderBook
import Workload

middle, tick :: Int32
middle = 1000000
tick = 5

data Step = Place !Int32 !Side !Int32 | Fill !Int32 | Cancel !Int32 | Quote | Depth !Side !Int32

plan :: Int32 -> IO [Step]
plan elements = do
    live <- newPool
    fmap concat . forM [0 .. 2 * elements - 1] $ \order -> do
        (side, away) <- (\coin -> if coin == 0 then (Buy, -tick) else (Sell, tick)) <$> roll 2
        put live order
        distance <- skewed (elements `quot` 8)
        let probe other ticks = if odd order then Fill other else Depth side ticks
            churn = [Cancel <$> draw live, probe <$> pick live <*> roll 50]
        ([Place order side (middle + away * (1 + distance)), Quote] ++)
            <$> sequence (if order >= elements then churn else [])

replay :: Int32 -> [Step] -> IO ()
replay _ steps = do
    book <- create
    let idOf order = 7000000000 + fromIntegral order
    forM_ steps $ \step -> case step of
        Place order side price -> place book =<< newHandle (OrderVal (idOf order) side price (100 + order `rem` 400))
        Fill order -> do
            found <- find book (idOf order)
            OrderVal _ _ _ quantity <- readHandle found
            fill book found (quantity `quot` 4)
        Cancel order -> cancel book =<< find book (idOf order)
        Quote -> answer =<< (-) <$> bestAsk book <*> bestBid book
        Depth side ticks -> answer =<< depth book side (middle - tick * ticks) (middle + tick * ticks)
    weigh book

main :: IO ()
main = race plan replay
